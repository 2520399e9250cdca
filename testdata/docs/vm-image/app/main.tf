resource "azurerm_linux_virtual_machine" "this" {
  name            = "app"
  source_image_id = data.azurerm_image.base.id
}

data "azurerm_image" "base" {
  name                = "base"
  resource_group_name = "images"
}
