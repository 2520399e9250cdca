# fires: default_node_pool[0].node_count
resource "azurerm_kubernetes_cluster" "main" {
  default_node_pool {
    auto_scaling_enabled = true
    node_count           = 2
    min_count            = var.min
    max_count            = var.max
  }
}

# fires: node_count
resource "azurerm_kubernetes_cluster_node_pool" "old_spelling" {
  enable_auto_scaling = true
  node_count          = 2
  min_count           = 1
  max_count           = 5
}

# near miss: equal bounds scale nothing
resource "azurerm_kubernetes_cluster_node_pool" "pinned" {
  auto_scaling_enabled = true
  node_count           = 2
  min_count            = 2
  max_count            = 2
}

# near miss: the caller decides whether it scales
resource "azurerm_kubernetes_cluster_node_pool" "switch" {
  auto_scaling_enabled = var.scaling
  node_count           = 2
}

# near miss: node_count is unset, so any count is accepted
resource "azurerm_kubernetes_cluster_node_pool" "unset" {
  auto_scaling_enabled = true
  min_count            = 1
  max_count            = 5
}
