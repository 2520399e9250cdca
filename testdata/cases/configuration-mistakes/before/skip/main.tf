# tfsteady-skip: vsphere-cpu
resource "vsphere_virtual_machine" "vm" {
  name = "web"
}
