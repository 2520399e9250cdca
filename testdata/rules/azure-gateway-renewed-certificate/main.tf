# fires: ssl_certificate
resource "azurerm_application_gateway" "https" {
  ssl_certificate {
    name = "primary"
  }
}

# near miss: it has no certificate
resource "azurerm_application_gateway" "http" {
  name = "internal"
}
