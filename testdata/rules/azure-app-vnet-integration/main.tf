# fires: virtual_network_subnet_id
resource "azurerm_linux_web_app" "connected" {
  name = "connected"
}

resource "azurerm_app_service_virtual_network_swift_connection" "connected" {
  app_service_id = azurerm_linux_web_app.connected.id
}

# near miss: only its slot is connected
resource "azurerm_windows_web_app" "parent" {
  name = "parent"
}

# fires: virtual_network_subnet_id
resource "azurerm_windows_web_app_slot" "staging" {
  app_service_id = azurerm_windows_web_app.parent.id
}

resource "azurerm_app_service_slot_virtual_network_swift_connection" "staging" {
  app_service_id = azurerm_windows_web_app.parent.id
  slot_name      = azurerm_windows_web_app_slot.staging.name
}
