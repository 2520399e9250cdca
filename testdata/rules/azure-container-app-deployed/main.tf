# fires: template[0].container[0].image
resource "azurerm_container_app" "api" {
  template {
    container {
      image = "api:1"
    }
  }
}

# near miss: a job, not an app
resource "azurerm_container_app_job" "migrate" {
  template {
    container {
      image = "migrate:1"
    }
  }
}
