# fires: transparent_data_encryption_key_vault_key_id
resource "azurerm_mssql_server" "own_key" {
  name = "own-key"
}

resource "azurerm_mssql_server_transparent_data_encryption" "own_key" {
  server_id        = azurerm_mssql_server.own_key.id
  key_vault_key_id = azurerm_key_vault_key.sql.id
}

# near miss: the service manages the key
resource "azurerm_mssql_server" "service_key" {
  name = "service-key"
}

resource "azurerm_mssql_server_transparent_data_encryption" "service_key" {
  server_id = azurerm_mssql_server.service_key.id
}
