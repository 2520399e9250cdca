# fires: app_settings["WEBSITE_HEALTHCHECK_MAXPINGFAILURES"]
resource "azurerm_linux_web_app" "declared" {
  app_settings = {
    WEBSITE_HEALTHCHECK_MAXPINGFAILURES = "5"
  }
}

# near miss: it uses the provider's own argument
resource "azurerm_linux_function_app" "argument" {
  app_settings = {
    LOG_LEVEL = "info"
  }
  site_config {
    health_check_eviction_time_in_min = 5
  }
}
