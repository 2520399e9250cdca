# fires: create_mode
resource "azurerm_postgresql_flexible_server" "spelled_out" {
  create_mode = "Default"
}

# near miss: it leaves the mode unset
resource "azurerm_postgresql_flexible_server" "unset" {
  name = "main"
}
