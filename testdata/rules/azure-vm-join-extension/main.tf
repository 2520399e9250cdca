# fires: protected_settings, settings
resource "azurerm_virtual_machine_extension" "join" {
  type               = "JsonADDomainExtension"
  settings           = var.domain
  protected_settings = var.password
}

# near miss: an agent should follow its settings
resource "azurerm_virtual_machine_extension" "agent" {
  type     = "AzureMonitorLinuxAgent"
  settings = var.agent
}
