# fires: disk[0].file_id
resource "proxmox_virtual_environment_vm" "downloaded" {
  disk {
    file_id = proxmox_virtual_environment_download_file.debian.id
  }
}

# near miss: the file is named
resource "proxmox_virtual_environment_vm" "named" {
  disk {
    file_id = "local:iso/debian-12.img"
  }
}

# fires: clone
resource "proxmox_vm_qemu" "cloned" {
  clone = var.template
}

# near miss: it boots from the network
resource "proxmox_vm_qemu" "pxe" {
  pxe = true
}
