resource "vsphere_virtual_machine" "other" {
  name = "web"
}
