# Proxmox VE. Two providers have this name, bpg/proxmox and Telmate/proxmox, and their types differ.

rule "proxmox-ha-node" {
  level     = "opt-in"
  resources = ["proxmox_virtual_environment_vm", "proxmox_vm_qemu"]

  case {
    resources = ["proxmox_virtual_environment_vm"]
    when      = companion(["proxmox_haresource", "proxmox_virtual_environment_haresource"], resource_id, state != "ignored")
    ignore    = [node_name]
  }

  case {
    resources = ["proxmox_vm_qemu"]
    when      = set(target_node) && contains(["enabled", "started"], hastate)
    ignore    = [target_node]
  }

  reason   = "High availability moves the VM between nodes."
  cause    = "Proxmox moves a highly available VM when its node fails or is drained. The plan migrates it back. With bpg/proxmox it replaces the VM, unless migrate is set."
  cost     = "Editing the node no longer moves the VM."
  cure     = "With Telmate/proxmox, list the allowed nodes in target_nodes."
  versions = "bpg/proxmox 0.111 and Telmate/proxmox 3"
  sources = [
    "https://github.com/bpg/terraform-provider-proxmox/blob/v0.111.1/docs/guides/multi-node.md",
    "https://github.com/bpg/terraform-provider-proxmox/issues/2081",
    "https://github.com/Telmate/terraform-provider-proxmox/issues/1127",
  ]
}

rule "proxmox-source-image" {
  level     = "opt-in"
  resources = ["proxmox_virtual_environment_vm", "proxmox_vm_qemu"]

  case {
    resources = ["proxmox_virtual_environment_vm"]
    when      = set(disk[0].file_id) && !constant(disk[0].file_id)
    ignore    = [disk[0].file_id]
  }

  case {
    resources = ["proxmox_vm_qemu"]
    ignore    = [if_set(clone), if_set(clone_id)]
  }

  reason   = "A newer image or template must not rebuild the VM."
  cause    = "A VM is copied from its image or template once. When the template is renamed, or a download resource fetches a newer image, the plan replaces the VM with its disks."
  cost     = "Choosing another image or template has no effect until the VM is replaced."
  cure     = "Keep the name of the template. On a download resource, set overwrite to false."
  versions = "bpg/proxmox 0.111 and Telmate/proxmox 3"
  sources = [
    "https://github.com/bpg/terraform-provider-proxmox/blob/v0.111.1/proxmoxtf/resource/vm/disk/schema.go",
    "https://github.com/bpg/terraform-provider-proxmox/blob/v0.111.1/docs/resources/download_file.md",
    "https://github.com/Telmate/terraform-provider-proxmox/blob/v3.0.2-rc09/proxmox/resource_vm_qemu.go",
  ]
}

rule "proxmox-cloud-init-file" {
  level     = "sensitive"
  resources = ["proxmox_virtual_environment_vm"]
  when      = set(initialization[0].user_data_file_id) && !constant(initialization[0].user_data_file_id)
  ignore    = [initialization[0].user_data_file_id]

  reason   = "A new cloud-init file must not rebuild the VM."
  cause    = "Editing a cloud-init snippet replaces its file resource. The id is unknown until the apply, so the plan replaces the VM too."
  cost     = "An edit no longer rebuilds the VM, so keys and passwords from the old snippet can stay valid."
  cure     = "Write out the snippet's id, which stays the same, and order the two with depends_on."
  versions = "bpg/proxmox 0.111"
  sources  = ["https://github.com/bpg/terraform-provider-proxmox/blob/v0.111.1/proxmoxtf/resource/vm/vm.go"]
}
