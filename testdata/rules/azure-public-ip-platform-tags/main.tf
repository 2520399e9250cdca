# fires: ip_tags
resource "azurerm_public_ip" "plain" {
  allocation_method = "Static"
}

# near miss: the configuration declares its IP tags
resource "azurerm_public_ip" "routed" {
  ip_tags = { RoutingPreference = "Internet" }
}
