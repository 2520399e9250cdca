# manual: endpoint, route, enrichment
resource "azurerm_iothub" "both" {
  endpoint {
  }
  route {
  }
  enrichment {
  }
}

resource "azurerm_iothub_endpoint_eventhub" "a" {
  iothub_id = azurerm_iothub.both.id
}

resource "azurerm_iothub_route" "a" {
  iothub_name = azurerm_iothub.both.name
}

resource "azurerm_iothub_enrichment" "a" {
  iothub_name = azurerm_iothub.both.name
}

# near miss: the endpoints are inline, and the routes are not
resource "azurerm_iothub" "split" {
  endpoint {
  }
}

resource "azurerm_iothub_route" "b" {
  iothub_name = azurerm_iothub.split.name
}
