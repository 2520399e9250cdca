# fires: orchestrator_version
resource "azurerm_kubernetes_cluster_node_pool" "pinned" {
  orchestrator_version = "1.31.2"
}

# near miss: it names no version
resource "azurerm_kubernetes_cluster_node_pool" "unset" {
  name = "work"
}
