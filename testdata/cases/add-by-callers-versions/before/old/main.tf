terraform {
  required_providers {
    azurerm = { version = "~> 3.0" }
  }
}

module "m" {
  source = "../middle"
}
