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

# near miss: it follows an address that Terraform manages
resource "cloudflare_dns_record" "api" {
  type    = "A"
  content = aws_eip.api.public_ip
}
