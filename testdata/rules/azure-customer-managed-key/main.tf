# fires: customer_managed_key
resource "azurerm_storage_account" "encrypted" {
  name = "encrypted"
}

resource "azurerm_storage_account_customer_managed_key" "encrypted" {
  storage_account_id = azurerm_storage_account.encrypted.id
}

# fires: customer_managed_key
resource "azurerm_servicebus_namespace" "encrypted" {
  name = "encrypted"
}

resource "azurerm_servicebus_namespace_customer_managed_key" "encrypted" {
  namespace_id = azurerm_servicebus_namespace.encrypted.id
}

# near miss: only some callers create the key resource
resource "azurerm_storage_account" "optional" {
  name = "optional"
}

resource "azurerm_storage_account_customer_managed_key" "optional" {
  count              = var.encrypt ? 1 : 0
  storage_account_id = azurerm_storage_account.optional.id
}
