# fires: custom_attributes
resource "vsphere_virtual_machine" "vm" {
  custom_attributes = { "101" = "core" }
}

# near miss: not a VM
resource "vsphere_folder" "apps" {
  custom_attributes = { "101" = "core" }
}
