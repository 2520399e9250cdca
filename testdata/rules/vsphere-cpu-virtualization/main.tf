# fires: ept_rvi_mode, hv_mode
resource "vsphere_virtual_machine" "unset" {
  name = "web"
}

# fires: ept_rvi_mode, hv_mode
resource "vsphere_virtual_machine" "variables" {
  ept_rvi_mode = var.ept_rvi_mode
  hv_mode      = var.hv_mode
}

# fires: ept_rvi_mode
resource "vsphere_virtual_machine" "one_chosen" {
  hv_mode = "hvOn"
}

# near miss: both modes are chosen on purpose
resource "vsphere_virtual_machine" "both_chosen" {
  ept_rvi_mode = "on"
  hv_mode      = "hvOn"
}
