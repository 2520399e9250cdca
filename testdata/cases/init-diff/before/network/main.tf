resource "azurerm_resource_group" "hub" {
  lifecycle {
    ignore_changes = [tags]
  }
}

resource "azurerm_resource_group" "web" {
  lifecycle {
    ignore_changes = [tags]
  }
}

resource "azurerm_resource_group" "data" {
  lifecycle {
    ignore_changes = [tags]
  }
}

resource "azurerm_public_ip" "gateway" {
  lifecycle {
    ignore_changes = [tags]
  }
}

resource "azurerm_public_ip" "firewall" {
  lifecycle {
    ignore_changes = [tags]
  }
}

resource "azurerm_public_ip" "bastion" {
  lifecycle {
    ignore_changes = [tags]
  }
}

resource "azurerm_public_ip" "test" {
}
