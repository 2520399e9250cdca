# fires: node_config[0].ephemeral_storage_local_ssd_config
resource "google_container_node_pool" "gpu" {
  node_config {
    machine_type = "a3-highgpu-2g"
  }
}

# near miss: it declares them
resource "google_container_node_pool" "declared" {
  node_config {
    machine_type = "c3-standard-8-lssd"
    ephemeral_storage_local_ssd_config {
      local_ssd_count = 2
    }
  }
}

# near miss: its machine type has none
resource "google_container_node_pool" "plain" {
  node_config {
    machine_type = "e2-small"
  }
}
