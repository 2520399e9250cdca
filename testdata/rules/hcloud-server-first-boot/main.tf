# fires: ssh_keys, user_data
resource "hcloud_server" "node" {
  ssh_keys  = [hcloud_ssh_key.admin.id]
  user_data = file("boot.yaml")
}

# near miss: it sets neither
resource "hcloud_server" "plain" {
  name = "plain"
}
