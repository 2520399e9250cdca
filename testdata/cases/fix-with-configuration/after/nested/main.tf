resource "vsphere_virtual_machine" "vm" {
  name = "web"

  lifecycle {
    ignore_changes = [ept_rvi_mode, hv_mode]
  }
}
