# fires: node_count
resource "google_container_node_pool" "per_zone" {
  node_count = 2

  autoscaling {
    min_node_count = 1
    max_node_count = 5
  }
}

# fires: node_count
resource "google_container_node_pool" "total" {
  node_count = 2

  autoscaling {
    total_min_node_count = 3
    total_max_node_count = 12
  }
}

# near miss: equal bounds scale nothing
resource "google_container_node_pool" "pinned" {
  node_count = 2

  autoscaling {
    min_node_count = 2
    max_node_count = 2
  }
}

# near miss: the provider already ignores the count
resource "google_container_node_pool" "cured" {
  node_count                = 2
  ignore_node_count_changes = true

  autoscaling {
    max_node_count = 5
  }
}

# near miss: it has no autoscaler
resource "google_container_node_pool" "fixed" {
  node_count = 2
}
