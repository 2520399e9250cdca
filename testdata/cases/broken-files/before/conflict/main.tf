resource "vsphere_virtual_machine" "vm" {
<<<<<<< HEAD
  name = "web"
}
