# fires: app_settings["WEBSITE_RUN_FROM_PACKAGE"]
resource "azurerm_windows_web_app" "published" {
  app_settings = {
    MODE = "live"
  }
}

# near miss: it declares the setting
resource "azurerm_linux_web_app" "declared" {
  app_settings = {
    WEBSITE_RUN_FROM_PACKAGE = "1"
  }
}

# near miss: it runs a container
resource "azurerm_linux_web_app" "container" {
  site_config {
    application_stack {
      docker_image_name = "api:1"
    }
  }
}
