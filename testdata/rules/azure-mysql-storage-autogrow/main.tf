# fires: storage[0].size_gb
resource "azurerm_mysql_flexible_server" "growing" {
  storage {
    size_gb = 64
  }
}

# near miss: auto-grow is off
resource "azurerm_mysql_flexible_server" "fixed" {
  storage {
    size_gb           = 64
    auto_grow_enabled = false
  }
}

# near miss: no size is given, so any size is accepted
resource "azurerm_mysql_flexible_server" "unset" {
  storage {
    auto_grow_enabled = true
  }
}
