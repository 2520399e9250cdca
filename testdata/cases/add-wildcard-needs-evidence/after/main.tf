resource "azurerm_resource_group" "indexed" {
  lifecycle {
    ignore_changes = [tags["Owner"]]
  }
}

resource "azurerm_subnet" "no_tags" {
}

resource "azurerm_api_management_named_value" "tags_is_a_list" {
}

resource "acme_thing" "unknown" {
}

resource "acme_tagged" "sets_it" {
  tags = var.tags

  lifecycle {
    ignore_changes = [tags["Owner"]]
  }
}
