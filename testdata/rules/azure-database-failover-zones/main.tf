# fires: zone, high_availability[0].standby_availability_zone
resource "azurerm_mysql_flexible_server" "redundant" {
  zone = "1"

  high_availability {
    mode                      = "ZoneRedundant"
    standby_availability_zone = "2"
  }
}

# near miss: a failover stays within the zone
resource "azurerm_postgresql_flexible_server" "same_zone" {
  zone = "1"

  high_availability {
    mode = "SameZone"
  }
}
