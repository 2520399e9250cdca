# fires: initialization[0].user_data_file_id
resource "proxmox_virtual_environment_vm" "referring" {
  initialization {
    user_data_file_id = proxmox_virtual_environment_file.boot.id
  }
}

# near miss: the id is written out
resource "proxmox_virtual_environment_vm" "named" {
  initialization {
    user_data_file_id = "local:snippets/boot.yaml"
  }
}
