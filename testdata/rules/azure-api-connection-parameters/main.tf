# fires: parameter_values
resource "azurerm_api_connection" "bus" {
  parameter_values = { connectionString = var.connection_string }
}

# near miss: it has no parameters
resource "azurerm_api_connection" "mail" {
  name = "mail"
}
