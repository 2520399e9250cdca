resource "tls_private_key" "ops" {
  algorithm = "ED25519"
}

resource "azurerm_linux_virtual_machine" "app" {
  name = "app"

  admin_ssh_key {
    username   = "ops"
    public_key = tls_private_key.ops.public_key_openssh
  }
}
