terraform {
  required_providers {
    azurerm = { version = "~> 4.0" }
  }
}

module "m" {
  source = "../for_both"
}

module "n" {
  source = "../for_new"
}
