# fires: default_node_pool[0].upgrade_settings
resource "azurerm_kubernetes_cluster" "unset" {
  default_node_pool {
    name = "system"
  }
}

# fires: upgrade_settings
resource "azurerm_kubernetes_cluster_node_pool" "unset" {
  name = "work"
}

# near miss: it declares them
resource "azurerm_kubernetes_cluster_node_pool" "declared" {
  upgrade_settings {
    max_surge = "10%"
  }
}

# near miss: a spot pool does not surge
resource "azurerm_kubernetes_cluster_node_pool" "spot" {
  priority = "Spot"
}
