# fires: ddos_protection_plan
resource "azurerm_virtual_network" "plain" {
  name = "main"
}

# near miss: it declares its plan
resource "azurerm_virtual_network" "declared" {
  ddos_protection_plan {
    id     = var.plan
    enable = true
  }
}
