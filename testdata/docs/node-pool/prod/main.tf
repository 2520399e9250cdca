provider "azurerm" {
  features {}
}

module "pool" {
  source    = "../modules/pool"
  autoscale = true
}
