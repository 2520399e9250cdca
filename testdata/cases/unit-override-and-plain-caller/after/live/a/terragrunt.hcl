terraform {
  source = "../../modules//vm"
}

generate "tfsteady" {
  path      = "zz_tfsteady_override.tf"
  if_exists = "overwrite_terragrunt"
  contents  = <<-EOT
    # tfsteady-source: ../../modules/vm (hiwhV9T3)
    resource "vsphere_virtual_machine" "vm" {
      # tfsteady-module-entries: []
      lifecycle {
        ignore_changes = [
          # vSphere 8 reports the CPU virtualization modes as empty. (tfsteady: vsphere-cpu-virtualization)
          ept_rvi_mode,
          hv_mode,
        ]
      }
    }
  EOT
}
