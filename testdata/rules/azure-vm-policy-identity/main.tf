# fires: identity
resource "azurerm_linux_virtual_machine" "plain" {
  size = "Standard_B2s"
}

# near miss: it declares an identity
resource "azurerm_windows_virtual_machine" "declared" {
  identity {
    type = "SystemAssigned"
  }
}
