# fires: zone
resource "azurerm_postgresql_flexible_server" "unplaced" {
  name = "unplaced"
}

# fires: high_availability[0].standby_availability_zone
resource "azurerm_postgresql_flexible_server" "standby" {
  zone = "1"

  high_availability {
    mode = "ZoneRedundant"
  }
}

# near miss: the zone is given
resource "azurerm_postgresql_flexible_server" "placed" {
  zone = "1"
}

# near miss: nothing shows that the provider is older than 4.26.0
resource "azurerm_mysql_flexible_server" "unplaced" {
  name = "unplaced"
}
