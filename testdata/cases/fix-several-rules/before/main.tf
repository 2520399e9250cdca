resource "azurerm_linux_function_app" "app" {
  site_config {
    application_insights_key = var.key
  }
}

resource "azurerm_linux_virtual_machine" "vm" {
  admin_ssh_key {
    username = "ops"
  }
}
