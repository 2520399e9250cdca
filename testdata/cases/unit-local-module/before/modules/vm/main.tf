resource "vsphere_virtual_machine" "vm" {
  hv_mode = var.hv_mode
}
