# fires: os_profile
resource "azurerm_virtual_machine" "legacy" {
  os_profile {
    computer_name = "legacy"
  }
}

# fires: admin_username, admin_password, disable_password_authentication
resource "azurerm_linux_virtual_machine_scale_set" "workers" {
  admin_username                  = "ops"
  admin_password                  = var.password
  disable_password_authentication = false
}

# fires: admin_username, computer_name
resource "azurerm_windows_virtual_machine" "jump" {
  admin_username = "ops"
  computer_name  = "jump"
}

# near miss: boots from an existing disk and sets no part of the profile
resource "azurerm_linux_virtual_machine" "attached" {
  os_managed_disk_id = var.disk_id
}
