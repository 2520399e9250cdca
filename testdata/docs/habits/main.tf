resource "azurerm_resource_group" "app" {
  lifecycle {
    ignore_changes = [tags["CostCenter"]]
  }
}

resource "azurerm_resource_group" "data" {
  lifecycle {
    ignore_changes = [tags["CostCenter"]]
  }
}

resource "azurerm_resource_group" "network" {
  lifecycle {
    ignore_changes = [tags["CostCenter"]]
  }
}

resource "azurerm_resource_group" "sandbox" {
}
