# fires: job_storage_account
resource "azurerm_stream_analytics_job" "separate" {
  name = "separate"
}

resource "azurerm_stream_analytics_job_storage_account" "separate" {
  stream_analytics_job_id = azurerm_stream_analytics_job.separate.id
}

# near miss: the account is declared inline
resource "azurerm_stream_analytics_job" "inline" {
  job_storage_account {
    account_name = "jobs"
  }
}
