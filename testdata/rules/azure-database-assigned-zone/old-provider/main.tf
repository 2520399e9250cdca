terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 3.100"
    }
  }
}

# fires: zone
resource "azurerm_mysql_flexible_server" "unplaced" {
  name = "unplaced"
}
