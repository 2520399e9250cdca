import {
  to = azurerm_linux_virtual_machine.imported
  id = var.ids["linux"]
}

# fires: custom_data
resource "azurerm_linux_virtual_machine" "imported" {
  admin_password = var.password
  custom_data    = var.cloud_init
}

# near miss: Terraform created this one, so the state holds its custom data
resource "azurerm_linux_virtual_machine" "created" {
  custom_data = var.cloud_init
}

import {
  to = azurerm_windows_virtual_machine.imported
  id = var.ids["windows"]
}

# fires: additional_unattend_content
resource "azurerm_windows_virtual_machine" "imported" {
  additional_unattend_content {
    setting = "FirstLogonCommands"
    content = var.commands
  }
}

import {
  to = azurerm_virtual_machine.imported
  id = var.ids["legacy"]
}

# manual: os_profile
resource "azurerm_virtual_machine" "imported" {
  os_profile {
    computer_name = "legacy"
    custom_data   = var.cloud_init
  }
}

import {
  to = azurerm_virtual_machine.plain
  id = var.ids["plain"]
}

# near miss: no custom data
resource "azurerm_virtual_machine" "plain" {
  os_profile {
    computer_name = "plain"
  }
}
