# manual: dns_servers
resource "azurerm_virtual_network" "both" {
  dns_servers = ["10.0.0.4"]
}

resource "azurerm_virtual_network_dns_servers" "both" {
  virtual_network_id = azurerm_virtual_network.both.id
}

# near miss: null leaves them to the other resource
resource "azurerm_virtual_network" "separate" {
  dns_servers = null
}

resource "azurerm_virtual_network_dns_servers" "separate" {
  virtual_network_id = azurerm_virtual_network.separate.id
}
