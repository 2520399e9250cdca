# fires: cidrs
resource "azurerm_ip_group" "separate" {
  name = "offices"
}

resource "azurerm_ip_group_cidr" "london" {
  ip_group_id = azurerm_ip_group.separate.id
  cidr        = "192.0.2.0/24"
}

# near miss: the ranges are declared inline
resource "azurerm_ip_group" "inline" {
  cidrs = ["198.51.100.0/24"]
}
