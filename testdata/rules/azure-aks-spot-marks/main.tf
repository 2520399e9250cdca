# fires: node_taints, node_labels["kubernetes.azure.com/scalesetpriority"]
resource "azurerm_kubernetes_cluster_node_pool" "bare" {
  priority = "Spot"
  node_labels = {
    team = "batch"
  }
}

# near miss: it declares the taint
resource "azurerm_kubernetes_cluster_node_pool" "declared" {
  priority    = "Spot"
  node_taints = ["kubernetes.azure.com/scalesetpriority=spot:NoSchedule"]
}

# near miss: it is no spot pool
resource "azurerm_kubernetes_cluster_node_pool" "regular" {
  name = "work"
}
