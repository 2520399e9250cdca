resource "azurerm_resource_group" "indexed" {
}

resource "azurerm_subnet" "no_tags" {
}

resource "azurerm_api_management_named_value" "tags_is_a_list" {
}

resource "acme_thing" "unknown" {
}

resource "acme_tagged" "sets_it" {
  tags = var.tags
}
