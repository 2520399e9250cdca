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
