# fires: site_config[0].application_stack[0].docker_image_name
resource "azurerm_linux_web_app" "container" {
  site_config {
    application_stack {
      docker_image_name = "shop:1"
    }
  }
}

# near miss: it runs no container
resource "azurerm_linux_web_app" "code" {
  site_config {
    application_stack {
      python_version = "3.12"
    }
  }
}
