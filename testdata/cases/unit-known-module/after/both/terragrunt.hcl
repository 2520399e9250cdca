terraform {
  source = "tfr:///Terraform-VMWare-Modules/vm/vsphere?version=2.3.0"
}

generate "tfsteady" {
  path      = "zz_tfsteady_override.tf"
  if_exists = "overwrite_terragrunt"
  contents  = <<-EOT
    # tfsteady-source: tfr:///Terraform-VMWare-Modules/vm/vsphere?version=2.3.0 (Z0nrM6hu)
    resource "vsphere_virtual_machine" "Linux" {
      # tfsteady-module-entries: []
      lifecycle {
        ignore_changes = [
          # vSphere 8 reports the CPU virtualization modes as empty. (tfsteady: vsphere-cpu-virtualization)
          ept_rvi_mode,
          hv_mode,
        ]
      }
    }

    resource "vsphere_virtual_machine" "Windows" {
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
