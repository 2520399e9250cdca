# fires: private_dns_zone_group
resource "azurerm_private_endpoint" "by_policy" {
  name = "vault"
}

# near miss: the configuration manages the zone group
resource "azurerm_private_endpoint" "declared" {
  private_dns_zone_group {
    name = "vault"
  }
}
