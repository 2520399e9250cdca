provider "registry.terraform.io/hashicorp/azurerm" {
  version = "3.62.1"
}
