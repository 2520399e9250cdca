# Azure App Service, Functions, Static Web Apps and Container Apps.

rule "azure-app-insights-tags" {
  level = "auto"
  resources = [
    "azurerm_linux_function_app",
    "azurerm_linux_function_app_slot",
    "azurerm_linux_web_app",
    "azurerm_linux_web_app_slot",
    "azurerm_windows_function_app",
    "azurerm_windows_function_app_slot",
    "azurerm_windows_web_app",
    "azurerm_windows_web_app_slot",
    "azurerm_function_app_flex_consumption",
  ]
  when = (
    set(site_config.application_insights_key) ||
    set(site_config.application_insights_connection_string) ||
    set(app_settings["APPINSIGHTS_INSTRUMENTATIONKEY"]) ||
    set(app_settings["APPLICATIONINSIGHTS_CONNECTION_STRING"])
  )

  # A link tag that the configuration declares stays managed.
  case {
    when   = maybe(!set(tags["hidden-link: /app-insights-conn-string"]))
    ignore = [tags["hidden-link: /app-insights-conn-string"]]
  }

  case {
    when   = maybe(!set(tags["hidden-link: /app-insights-instrumentation-key"]))
    ignore = [tags["hidden-link: /app-insights-instrumentation-key"]]
  }

  case {
    when   = maybe(!set(tags["hidden-link: /app-insights-resource-id"]))
    ignore = [tags["hidden-link: /app-insights-resource-id"]]
  }

  reason   = "Azure adds these tags to link Application Insights."
  cause    = "Azure writes hidden-link tags on an app that reports to Application Insights. Terraform removes them, Azure puts them back, and the plan never settles."
  cost     = "Next to none: all other tags stay managed."
  versions = "azurerm 3 and later"
  sources = [
    "https://github.com/hashicorp/terraform-provider-azurerm/issues/16569",
    "https://github.com/hashicorp/terraform-provider-azurerm/pull/7125",
  ]
}
