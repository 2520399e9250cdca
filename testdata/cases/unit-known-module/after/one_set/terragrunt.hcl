terraform {
  source = "github.com/Terraform-VMWare-Modules/terraform-vsphere-vm?ref=v3.5.0"
}

inputs = merge(dependency.a.outputs, { hv_mode = "hvOn" })

generate "tfsteady" {
  path      = "zz_tfsteady_override.tf"
  if_exists = "overwrite_terragrunt"
  contents  = <<-EOT
    # tfsteady-source: github.com/Terraform-VMWare-Modules/terraform-vsphere-vm?ref=v3.5.0 (JI0MEZ-v)
    resource "vsphere_virtual_machine" "vm" {
      # tfsteady-module-entries: []
      lifecycle {
        ignore_changes = [
          # vSphere 8 reports the CPU virtualization modes as empty. (tfsteady: vsphere-cpu-virtualization)
          ept_rvi_mode,
        ]
      }
    }
  EOT
}
