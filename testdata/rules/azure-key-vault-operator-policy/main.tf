# fires: object_id
resource "azurerm_key_vault_access_policy" "operator" {
  object_id = data.azurerm_client_config.current.object_id
}

# near miss: it names a group
resource "azurerm_key_vault_access_policy" "group" {
  object_id = data.azuread_group.operators.object_id
}
