resource "vsphere_virtual_machine" "vm0" {
  name = "web"
}

resource "vsphere_virtual_machine" "vm1" {
  name = "web"
}

resource "vsphere_virtual_machine" "vm2" {
  name = "web"
}

resource "vsphere_virtual_machine" "vm3" {
  name = "web"
}

resource "vsphere_virtual_machine" "vm4" {
  name = "web"
}

resource "vsphere_virtual_machine" "vm5" {
  name = "web"
}

resource "vsphere_virtual_machine" "vm6" {
  name = "web"
}

resource "vsphere_virtual_machine" "vm7" {
  name = "web"
}

resource "vsphere_virtual_machine" "vm8" {
  name = "web"
}

resource "vsphere_virtual_machine" "vm9" {
  name = "web"
}

resource "vsphere_virtual_machine" "vm10" {
  name = "web"
}

resource "vsphere_virtual_machine" "vm11" {
  name = "web"
}

resource "vsphere_virtual_machine" "vm12" {
  name = "web"
}

resource "vsphere_virtual_machine" "vm13" {
  name = "web"
}
