# manual: access_policy
resource "azurerm_key_vault" "both" {
  access_policy {
    object_id = "a"
  }
}

resource "azurerm_key_vault_access_policy" "a" {
  key_vault_id = azurerm_key_vault.both.id
}

# near miss: only inline
resource "azurerm_key_vault" "inline" {
  access_policy {
    object_id = "a"
  }
}

# near miss: only separate resources
resource "azurerm_key_vault" "separate" {
}

resource "azurerm_key_vault_access_policy" "b" {
  key_vault_id = azurerm_key_vault.separate.id
}
