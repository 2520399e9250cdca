resource "azurerm_storage_account" "x" {
}
