# fires: admin_ssh_key
resource "azurerm_linux_virtual_machine" "vm" {
  admin_ssh_key {
    username   = "ops"
    public_key = var.public_key
  }
}

# near miss: a scale set takes a new key in place
resource "azurerm_linux_virtual_machine_scale_set" "workers" {
  admin_ssh_key {
    username   = "ops"
    public_key = var.public_key
  }
}
