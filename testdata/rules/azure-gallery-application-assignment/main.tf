# fires: gallery_application
resource "azurerm_linux_virtual_machine" "assigned" {
  name = "assigned"
}

resource "azurerm_virtual_machine_gallery_application_assignment" "agent" {
  virtual_machine_id = azurerm_linux_virtual_machine.assigned.id
}

# near miss: the VM declares an application of its own
resource "azurerm_windows_virtual_machine" "mixed" {
  gallery_application {
    version_id = var.application
  }
}

resource "azurerm_virtual_machine_gallery_application_assignment" "mixed" {
  virtual_machine_id = azurerm_windows_virtual_machine.mixed.id
}
