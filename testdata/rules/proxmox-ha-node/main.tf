# fires: node_name
resource "proxmox_virtual_environment_vm" "available" {
  node_name = "pve1"
}

resource "proxmox_virtual_environment_haresource" "available" {
  resource_id = "vm:${proxmox_virtual_environment_vm.available.vm_id}"
  state       = "started"
}

# near miss: it is not highly available
resource "proxmox_virtual_environment_vm" "plain" {
  node_name = "pve1"
}

# fires: target_node
resource "proxmox_vm_qemu" "available" {
  target_node = "pve1"
  hastate     = "started"
}

# near miss: any of its nodes will do
resource "proxmox_vm_qemu" "listed" {
  target_nodes = ["pve1", "pve2"]
  hastate      = "started"
}
