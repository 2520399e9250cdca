variable "autoscale" {}

resource "azurerm_kubernetes_cluster_node_pool" "this" {
  node_count           = 3
  auto_scaling_enabled = var.autoscale
}
