# fires: delegation[0].service_delegation[0].actions
resource "azurerm_subnet" "delegated" {
  delegation {
    service_delegation {
      name = "Microsoft.Web/serverFarms"
    }
  }
}

# near miss: it lists the actions
resource "azurerm_subnet" "listed" {
  delegation {
    service_delegation {
      actions = ["Microsoft.Network/virtualNetworks/subnets/action"]
    }
  }
}

# near miss: it is not delegated
resource "azurerm_subnet" "plain" {
  name = "main"
}
