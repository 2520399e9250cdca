# fires: auth_settings_v2
resource "azurerm_linux_function_app" "backend" {
  name = "backend"
}

resource "azurerm_static_web_app_function_app_registration" "backend" {
  function_app_id = azurerm_linux_function_app.backend.id
}

# near miss: not a backend
resource "azurerm_linux_function_app" "worker" {
  name = "worker"
}
