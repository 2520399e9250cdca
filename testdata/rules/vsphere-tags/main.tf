# fires: tags
resource "vsphere_virtual_machine" "vm" {
  tags = [vsphere_tag.web.id]
}

# near miss: not a VM
resource "vsphere_folder" "apps" {
  tags = [vsphere_tag.web.id]
}
