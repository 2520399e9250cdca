resource "azurerm_linux_function_app" "app" {
  site_config {
    application_insights_key = var.key
  }

  lifecycle {
    # Azure Policy and other tools add tags. (tfsteady: azure-tags)
    ignore_changes = [tags]
  }
}

resource "azurerm_linux_virtual_machine" "vm" {
  admin_ssh_key {
    username = "ops"
  }

  lifecycle {
    ignore_changes = [
      # A new SSH key must not rebuild the VM. (tfsteady: azure-admin-ssh-key)
      admin_ssh_key,
      # Azure Policy and other tools add tags. (tfsteady: azure-tags)
      tags,
    ]
  }
}
