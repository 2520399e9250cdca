# fires: initial_node_count
resource "google_container_node_pool" "scaled" {
  initial_node_count = 1

  autoscaling {
    max_node_count = 5
  }
}

# near miss: this value is the pool's only size
resource "google_container_node_pool" "fixed" {
  initial_node_count = 3
}
