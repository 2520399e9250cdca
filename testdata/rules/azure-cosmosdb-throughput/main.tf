# fires: autoscale_settings
resource "azurerm_cosmosdb_mongo_collection" "autoscaled" {
  autoscale_settings {
    max_throughput = 4000
  }
}

# fires: throughput
resource "azurerm_cosmosdb_sql_database" "manual" {
  throughput = 400
}

# near miss: it shares the database's throughput
resource "azurerm_cosmosdb_sql_container" "shared" {
  name = "orders"
}
