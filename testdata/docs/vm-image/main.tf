resource "azurerm_network_security_group" "app" {
  name = "app"

  security_rule {
    name                   = "https"
    destination_port_range = "8443"
  }
}

module "app" {
  source     = "./app"
  depends_on = [azurerm_network_security_group.app]
}
