# fires: app_settings["WEBSITE_RUN_FROM_PACKAGE"]
resource "azurerm_linux_function_app" "published" {
  app_settings = { LOG_LEVEL = "info" }
}

# near miss: Terraform chooses the package
resource "azurerm_linux_function_app" "packaged" {
  app_settings = { WEBSITE_RUN_FROM_PACKAGE = var.package_url }
}
