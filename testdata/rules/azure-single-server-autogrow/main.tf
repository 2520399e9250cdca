# fires: storage_mb
resource "azurerm_postgresql_server" "growing" {
  storage_mb = 5120
}

# near miss: auto-grow is off
resource "azurerm_postgresql_server" "fixed" {
  storage_mb        = 5120
  auto_grow_enabled = false
}
