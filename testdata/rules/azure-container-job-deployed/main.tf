# fires: template[0].container[0].image
resource "azurerm_container_app_job" "import" {
  template {
    container {
      image = "import:1"
    }
  }
}

# near miss: azure-container-app-deployed covers it
resource "azurerm_container_app" "api" {
  template {
    container {
      image = "api:1"
    }
  }
}
