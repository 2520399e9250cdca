import {
  to = azurerm_mysql_flexible_server.imported
  id = var.id
}

# fires: create_mode
resource "azurerm_mysql_flexible_server" "imported" {
  create_mode = "Replica"
}

# near miss: Terraform created this one
resource "azurerm_mysql_flexible_server" "created" {
  create_mode = "Replica"
}
