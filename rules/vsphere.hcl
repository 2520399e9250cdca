# VMware vSphere virtual machines.

rule "vsphere-cpu-virtualization" {
  level     = "auto"
  resources = ["vsphere_virtual_machine"]
  when      = maybe(version("< 2.8.2"))

  case {
    when   = !literal(ept_rvi_mode)
    ignore = [ept_rvi_mode]
  }

  case {
    when   = !literal(hv_mode)
    ignore = [hv_mode]
  }

  reason   = "vSphere 8 reports the CPU virtualization modes as empty."
  cause    = "vSphere 8 reports ept_rvi_mode and hv_mode as empty. Providers before 2.8.2 plan their own defaults over that on every run, and applying the plan restarts the VM. 2.8.0 dropped the defaults, but then planned to clear the values already in the state."
  cost     = "A later edit to either mode does not reach an existing VM."
  cure     = "Upgrade the provider to 2.8.2 or later and leave both arguments unset."
  versions = "vsphere before 2.8.2"
  sources = [
    "https://github.com/vmware/terraform-provider-vsphere/issues/1902",
    "https://github.com/vmware/terraform-provider-vsphere/issues/2202",
    "https://github.com/vmware/terraform-provider-vsphere/issues/2193",
    "https://github.com/vmware/terraform-provider-vsphere/blob/v2.16.1/CHANGELOG.md",
  ]
}

rule "vsphere-template-uuid" {
  level     = "opt-in"
  resources = ["vsphere_virtual_machine"]
  when      = from_data(clone[0].template_uuid)
  ignore    = [clone[0].template_uuid]

  reason   = "A rebuilt template must not replace existing VMs."
  cause    = "A template that is rebuilt under the same name has a new UUID. The data source finds it, and the plan replaces every VM that was cloned from the old one."
  cost     = "Pointing at another template has no effect until the VM is replaced."
  cure     = "Put a version in each template's name and keep the old templates."
  versions = "vsphere 2"
  sources = [
    "https://github.com/vmware/terraform-provider-vsphere/blob/v2.16.1/vsphere/resource_vsphere_virtual_machine.go",
    "https://github.com/vmware/terraform-provider-vsphere/blob/v2.16.1/docs/resources/virtual_machine.md",
  ]
}

rule "vsphere-clone-customization" {
  level     = "sensitive"
  resources = ["vsphere_virtual_machine"]
  ignore    = [if_set(clone[0].customize)]

  reason   = "Guest customization only applies at first boot."
  cause    = "Guest customization runs once, while the VM is cloned. A later difference, such as a new DNS server or a rotated domain-join password, plans a replacement."
  cost     = "Edits to the host name, the addresses and the Windows passwords are hidden. The old administrator password stays valid."
  versions = "vsphere 2"
  sources = [
    "https://github.com/vmware/terraform-provider-vsphere/blob/v2.16.1/vsphere/resource_vsphere_virtual_machine.go",
    "https://github.com/vmware/terraform-provider-vsphere/blob/v2.16.1/vsphere/internal/helper/guestoscustomizations/customizations_helper.go",
  ]
}

rule "vsphere-vapp-properties" {
  level     = "sensitive"
  resources = ["vsphere_virtual_machine"]
  when      = set(ovf_deploy) && set(vapp[0].properties)
  ignore    = [vapp[0].properties]

  reason   = "The appliance reads back other vApp properties."
  cause    = "The properties read back from a deployed OVF can differ from the map that was supplied, and the plan then updates the VM. The provider's own OVF examples ignore them."
  cost     = "No edit to the map is applied. It often holds the appliance's passwords and SSH keys."
  versions = "vsphere 2"
  sources  = ["https://github.com/vmware/terraform-provider-vsphere/blob/v2.16.1/docs/resources/virtual_machine.md"]
}

rule "vsphere-drs-host" {
  level     = "opt-in"
  resources = ["vsphere_virtual_machine"]
  ignore    = [if_set(host_system_id)]

  reason   = "DRS moves the VM between hosts."
  cause    = "The provider reads back the host that the VM runs on. After DRS or an operator moves it, the plan migrates it back to the configured host."
  cost     = "host_system_id picks only the first host. A VM that must stay on one host is no longer returned to it."
  cure     = "Leave host_system_id unset in a DRS cluster."
  versions = "vsphere 2"
  sources = [
    "https://github.com/vmware/terraform-provider-vsphere/blob/v2.16.1/vsphere/resource_vsphere_virtual_machine.go",
    "https://github.com/vmware/terraform-provider-vsphere/blob/v2.16.1/docs/resources/virtual_machine.md",
  ]
}

rule "vsphere-annotation" {
  level     = "opt-in"
  resources = ["vsphere_virtual_machine"]
  ignore    = [if_set(annotation)]

  reason   = "People and tools edit the VM's notes."
  cause    = "The annotation is the Notes field in vCenter. When an operator or a tool writes to it, the plan restores the configured text."
  cost     = "A new annotation in the configuration does not reach an existing VM."
  cure     = "Leave annotation unset."
  versions = "vsphere 2"
  sources  = ["https://github.com/vmware/terraform-provider-vsphere/blob/v2.16.1/vsphere/virtual_machine_config_structure.go"]
}

rule "vsphere-custom-attributes" {
  level     = "opt-in"
  resources = ["vsphere_virtual_machine"]
  ignore    = [custom_attributes]

  reason   = "Other tools record custom attributes on VMs."
  cause    = "The provider reads back every custom attribute that has a value, whoever wrote it, and plans to clear those that the configuration lacks."
  cost     = "Edits to custom_attributes no longer reach an existing VM."
  cure     = "Ignore only the foreign keys: fix --plan finds them."
  versions = "vsphere 2"
  sources  = ["https://github.com/vmware/terraform-provider-vsphere/blob/v2.16.1/vsphere/internal/helper/customattribute/custom_attributes_helper.go"]
}

rule "vsphere-tags" {
  level     = "opt-in"
  resources = ["vsphere_virtual_machine"]
  ignore    = [tags]

  reason   = "Operators and tools attach vCenter tags."
  cause    = "The provider reads back all tags attached to the VM and plans to detach those that the configuration lacks."
  cost     = "tags is a set, so it can only be ignored whole. Tags added to the configuration are not attached to an existing VM."
  versions = "vsphere 2"
  sources  = ["https://github.com/vmware/terraform-provider-vsphere/blob/v2.16.1/vsphere/tags_helper.go"]
}
