# fires: sku_name
resource "azurerm_api_management" "scaled" {
  sku_name = "Premium_1"
}

resource "azurerm_monitor_autoscale_setting" "api" {
  target_resource_id = azurerm_api_management.scaled.id
}

# near miss: nothing scales it
resource "azurerm_api_management" "fixed" {
  sku_name = "Premium_1"
}
