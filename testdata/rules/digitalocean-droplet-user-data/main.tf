# fires: user_data
resource "digitalocean_droplet" "node" {
  user_data = file("boot.yaml")
}

# near miss: it has no user data
resource "digitalocean_droplet" "plain" {
  name = "plain"
}
