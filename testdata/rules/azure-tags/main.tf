# fires: tags
resource "azurerm_resource_group" "tagged" {
  tags = { Team = "core" }
}

# fires: tags
resource "azurerm_virtual_network" "untagged" {
  name = "main"
}

# near miss: a subnet has no tags
resource "azurerm_subnet" "app" {
  name = "app"
}
