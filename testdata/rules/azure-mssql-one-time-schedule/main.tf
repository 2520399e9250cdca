# fires: enabled
resource "azurerm_mssql_job_schedule" "once" {
  type    = "Once"
  enabled = true
}

# near miss: a recurring schedule stays on
resource "azurerm_mssql_job_schedule" "nightly" {
  type    = "Recurring"
  enabled = true
}
