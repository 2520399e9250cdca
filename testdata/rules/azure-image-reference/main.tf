# fires: storage_image_reference
resource "azurerm_virtual_machine" "legacy" {
  storage_image_reference {
    id = data.azurerm_shared_image_version.base.id
  }
}

# fires: source_image_reference
resource "azurerm_windows_virtual_machine" "marketplace" {
  source_image_reference {
    version = data.azurerm_platform_image.server.version
  }
}

# fires: source_image_id
resource "azurerm_linux_virtual_machine_scale_set" "gallery" {
  source_image_id = var.image_id
}

# near miss: boots from an existing disk and names no image
resource "azurerm_virtual_machine" "attached" {
  storage_os_disk {
    create_option = "Attach"
  }
}
