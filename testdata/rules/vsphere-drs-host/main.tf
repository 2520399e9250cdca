# fires: host_system_id
resource "vsphere_virtual_machine" "placed" {
  host_system_id = data.vsphere_host.first.id
}

# near miss: vSphere chooses the host
resource "vsphere_virtual_machine" "unplaced" {
  resource_pool_id = var.pool
}
