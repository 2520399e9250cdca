# fires: redis_configuration[0].rdb_storage_connection_string
resource "azurerm_redis_cache" "backed_up" {
  redis_configuration {
    rdb_storage_connection_string = azurerm_storage_account.main.primary_blob_connection_string
  }
}

# near miss: it has no backups
resource "azurerm_redis_cache" "plain" {
  redis_configuration {
    maxmemory_policy = "allkeys-lru"
  }
}
