# fires: microsoft_defender
resource "azurerm_kubernetes_cluster" "plain" {
  name = "main"
}

# near miss: it declares Defender
resource "azurerm_kubernetes_cluster" "declared" {
  microsoft_defender {
    log_analytics_workspace_id = var.workspace
  }
}
