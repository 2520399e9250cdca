# fires: log_analytics_destination_type
resource "azurerm_monitor_diagnostic_setting" "chosen" {
  log_analytics_destination_type = "Dedicated"
}

# near miss: it leaves the choice to Azure
resource "azurerm_monitor_diagnostic_setting" "unset" {
  name = "audit"
}
