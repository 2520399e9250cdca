# fires: zones
resource "azurerm_application_gateway" "unset" {
  sku {
    tier = "WAF_v2"
  }
}

# fires: zones
resource "azurerm_public_ip" "unset" {
  sku = "Standard"
}

# near miss: it names its zones
resource "azurerm_public_ip" "named" {
  zones = ["1", "2", "3"]
}

# near miss: a Basic address has no zones
resource "azurerm_public_ip" "basic" {
  sku = "Basic"
}
