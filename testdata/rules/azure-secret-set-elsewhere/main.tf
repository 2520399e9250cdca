# fires: value
resource "azurerm_key_vault_secret" "seeded" {
  value = "set in the portal"
}

# fires: value
resource "azurerm_api_management_named_value" "seeded" {
  value = "set in the portal"
}

# near miss: Terraform computes the value
resource "azurerm_key_vault_secret" "computed" {
  value = azurerm_storage_account.main.primary_access_key
}

# near miss: a write-only value is never compared
resource "azurerm_key_vault_secret" "write_only" {
  value_wo         = "set in the portal"
  value_wo_version = 1
}
