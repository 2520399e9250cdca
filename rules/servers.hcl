# Servers at Hetzner Cloud and DigitalOcean.

rule "hcloud-server-first-boot" {
  level     = "sensitive"
  resources = ["hcloud_server"]
  ignore    = [if_set(ssh_keys), if_set(user_data)]

  reason   = "New first-boot data must not replace the server."
  cause    = "A server gets its SSH keys and its user data only when it is created, so a change to either plans a replacement."
  cost     = "A new key is not installed, and the old key still opens the server. Edits to the user data wait for a rebuild."
  cure     = "Manage keys on the running server, and keep user data to a fixed script."
  versions = "hcloud 1"
  sources  = ["https://github.com/kube-hetzner/terraform-hcloud-kube-hetzner/blob/ee1b6badba42/modules/host/main.tf"]
}

rule "digitalocean-droplet-user-data" {
  level     = "sensitive"
  resources = ["digitalocean_droplet"]
  when      = set(user_data)
  ignore    = [user_data]

  reason   = "New user data must not replace the Droplet."
  cause    = "A Droplet gets its user data only when it is created, so a change to it plans a replacement."
  cost     = "An edit reaches the Droplet only when it is rebuilt. User data often installs SSH keys and tokens, and the old ones stay in place."
  cure     = "Keep user data to a fixed script that fetches the rest."
  versions = "digitalocean 2"
  sources  = ["https://github.com/poseidon/typhoon/blob/214281702f6c/digital-ocean/fedora-coreos/kubernetes/controllers.tf"]
}
