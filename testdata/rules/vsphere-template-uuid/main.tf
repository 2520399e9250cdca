# fires: clone[0].template_uuid
resource "vsphere_virtual_machine" "looked_up" {
  clone {
    template_uuid = data.vsphere_virtual_machine.template.id
  }
}

# near miss: a fixed UUID changes only when somebody edits it
resource "vsphere_virtual_machine" "fixed" {
  clone {
    template_uuid = "42000000-0000-0000-0000-000000000001"
  }
}
