# fires: storage_mb
resource "azurerm_postgresql_flexible_server" "growing" {
  auto_grow_enabled = true
  storage_mb        = 65536
}

# near miss: auto-grow is off by default
resource "azurerm_postgresql_flexible_server" "fixed" {
  storage_mb = 65536
}
