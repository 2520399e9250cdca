# fires: initial_node_count, node_config
resource "google_container_cluster" "removed" {
  remove_default_node_pool = true
  initial_node_count       = 1
  node_config {
    machine_type = "e2-small"
  }
}

# fires: node_pool
resource "google_container_cluster" "inline" {
  remove_default_node_pool = true
  node_pool {
    name = "default-pool"
  }
}

# near miss: it keeps its default pool
resource "google_container_cluster" "kept" {
  initial_node_count = 3
  node_config {
    machine_type = "e2-small"
  }
}

# near miss: its second pool stays
resource "google_container_cluster" "two_pools" {
  remove_default_node_pool = true
  node_pool {
    name = "default-pool"
  }
  node_pool {
    name = "workers"
  }
}
