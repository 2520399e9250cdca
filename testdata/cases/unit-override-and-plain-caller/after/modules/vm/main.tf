resource "vsphere_virtual_machine" "vm" {
  name = "web"

  lifecycle {
    # vSphere 8 reports the CPU virtualization modes as empty. (tfsteady: vsphere-cpu-virtualization)
    ignore_changes = [ept_rvi_mode, hv_mode]
  }
}
