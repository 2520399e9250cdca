# fires: backend_address_pool, backend_http_settings, frontend_port, http_listener, probe, redirect_configuration, request_routing_rule, ssl_certificate, tags, url_path_map
resource "azurerm_application_gateway" "ingress" {
  name = "ingress"
}

resource "azurerm_kubernetes_cluster" "main" {
  ingress_application_gateway {
    gateway_id = azurerm_application_gateway.ingress.id
  }
}

# near miss: no cluster controls it
resource "azurerm_application_gateway" "portal" {
  name = "portal"
}
