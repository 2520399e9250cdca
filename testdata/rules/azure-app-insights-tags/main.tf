# fires: tags["hidden-link: /app-insights-conn-string"], tags["hidden-link: /app-insights-instrumentation-key"], tags["hidden-link: /app-insights-resource-id"]
resource "azurerm_linux_function_app" "site_config" {
  tags = var.tags

  site_config {
    application_insights_key = var.key
  }
}

# fires: tags["hidden-link: /app-insights-conn-string"], tags["hidden-link: /app-insights-instrumentation-key"]
resource "azurerm_windows_web_app" "one_declared" {
  app_settings = { APPLICATIONINSIGHTS_CONNECTION_STRING = var.connection_string }
  tags         = { "hidden-link: /app-insights-resource-id" = var.insights_id }
}

# near miss: not wired to Application Insights
resource "azurerm_linux_web_app" "plain" {
  app_settings = { PORT = "8080" }
}

# near miss: the settings are not visible
resource "azurerm_linux_web_app" "opaque" {
  app_settings = var.settings
}
