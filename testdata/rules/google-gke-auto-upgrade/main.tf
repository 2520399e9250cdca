# fires: version
resource "google_container_node_pool" "upgraded" {
  version = "1.31.1-gke.100"
}

# near miss: automatic upgrades are off
resource "google_container_node_pool" "pinned" {
  version = "1.31.1-gke.100"

  management {
    auto_upgrade = false
  }
}
