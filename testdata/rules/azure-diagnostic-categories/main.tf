# fires: metric
resource "azurerm_monitor_diagnostic_setting" "old_form" {
  metric {
    category = "Transaction"
  }
}

# near miss: it lists only what is on
resource "azurerm_monitor_diagnostic_setting" "new_form" {
  enabled_metric {
    category = "Transaction"
  }
}
