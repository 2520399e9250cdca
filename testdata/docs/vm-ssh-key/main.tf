resource "azurerm_linux_virtual_machine" "app" {
  name = "app"

  admin_ssh_key {
    username   = "ops"
    public_key = file("ops.pub")
  }
}
