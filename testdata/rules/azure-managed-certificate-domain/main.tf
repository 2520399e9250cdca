# fires: certificate_binding_type, container_app_environment_certificate_id
resource "azurerm_container_app_custom_domain" "managed" {
  name = "www.example.com"
}

# near miss: it brings its own certificate
resource "azurerm_container_app_custom_domain" "own" {
  certificate_binding_type                 = "SniEnabled"
  container_app_environment_certificate_id = var.certificate_id
}

# near miss: no certificate is wanted
resource "azurerm_container_app_custom_domain" "unbound" {
  certificate_binding_type = "Disabled"
}
