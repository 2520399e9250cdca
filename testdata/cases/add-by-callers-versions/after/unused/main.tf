resource "azurerm_storage_account" "x" {
  lifecycle {
    ignore_changes = [https_traffic_only_enabled]
  }
}
