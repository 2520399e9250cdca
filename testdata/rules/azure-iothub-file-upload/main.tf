# fires: file_upload
resource "azurerm_iothub" "separate" {
  name = "separate"
}

resource "azurerm_iothub_file_upload" "separate" {
  iothub_id = azurerm_iothub.separate.id
}

# near miss: uploads are declared inline
resource "azurerm_iothub" "inline" {
  file_upload {
    container_name = "uploads"
  }
}
