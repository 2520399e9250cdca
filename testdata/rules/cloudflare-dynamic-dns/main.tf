# fires: content
resource "cloudflare_dns_record" "home" {
  type    = "A"
  content = "192.0.2.1"
}

# near miss: an alias has no address
resource "cloudflare_dns_record" "www" {
  type    = "CNAME"
  content = "home.example.com"
}
