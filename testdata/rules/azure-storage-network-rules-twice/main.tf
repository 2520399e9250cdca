# manual: network_rules
resource "azurerm_storage_account" "both" {
  network_rules {
    default_action = "Deny"
  }
}

resource "azurerm_storage_account_network_rules" "both" {
  storage_account_id = azurerm_storage_account.both.id
}

resource "azurerm_storage_account" "twice" {
}

# manual: bypass, default_action, ip_rules, private_link_access, virtual_network_subnet_ids
resource "azurerm_storage_account_network_rules" "office" {
  storage_account_id = azurerm_storage_account.twice.id
}

# manual: bypass, default_action, ip_rules, private_link_access, virtual_network_subnet_ids
resource "azurerm_storage_account_network_rules" "vpn" {
  storage_account_id = azurerm_storage_account.twice.id
}

# near miss: only inline
resource "azurerm_storage_account" "inline" {
  network_rules {
    default_action = "Deny"
  }
}

# near miss: one separate resource
resource "azurerm_storage_account" "once" {
}

resource "azurerm_storage_account_network_rules" "once" {
  storage_account_id = azurerm_storage_account.once.id
}
