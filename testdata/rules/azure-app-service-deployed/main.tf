# fires: site_config[0].scm_type, site_config[0].linux_fx_version
resource "azurerm_app_service" "container" {
  site_config {
    scm_type         = "None"
    linux_fx_version = "DOCKER|api:1"
  }
}

# near miss: the pipeline does not choose the runtime
resource "azurerm_app_service" "code" {
  site_config {
    linux_fx_version = "NODE|18"
  }
}
