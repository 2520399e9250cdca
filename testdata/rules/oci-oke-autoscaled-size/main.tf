# fires: node_config_details[0].size
resource "oci_containerengine_node_pool" "work" {
  node_config_details {
    size = 3
  }
}

# near miss: it is sized by subnet
resource "oci_containerengine_node_pool" "old_form" {
  quantity_per_subnet = 1
}
