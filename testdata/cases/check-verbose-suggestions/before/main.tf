resource "azurerm_storage_account" "files" {
  name = "files"
}
