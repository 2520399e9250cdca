# fires: enabled
resource "azurerm_app_configuration_feature" "checkout" {
  enabled = false
}

# near miss: a key is no flag
resource "azurerm_app_configuration_key" "colour" {
  value = "blue"
}
