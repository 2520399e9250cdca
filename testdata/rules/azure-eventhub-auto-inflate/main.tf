# fires: capacity
resource "azurerm_eventhub_namespace" "inflating" {
  auto_inflate_enabled     = true
  maximum_throughput_units = 10
}

# near miss: already at its maximum
resource "azurerm_eventhub_namespace" "full" {
  capacity                 = 10
  auto_inflate_enabled     = true
  maximum_throughput_units = 10
}

# near miss: auto-inflate is off
resource "azurerm_eventhub_namespace" "fixed" {
  capacity = 2
}
