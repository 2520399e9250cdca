# fires: vapp[0].properties
resource "vsphere_virtual_machine" "appliance" {
  ovf_deploy {
    local_ovf_path = "appliance.ova"
  }

  vapp {
    properties = { hostname = "appliance" }
  }
}

# near miss: not deployed from an OVF
resource "vsphere_virtual_machine" "clone" {
  vapp {
    properties = { hostname = "clone" }
  }
}
