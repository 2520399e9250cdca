terraform {
  source = "github.com/Terraform-VMWare-Modules/terraform-vsphere-vm?ref=v3.5.0"
}

inputs = merge(dependency.a.outputs, { hv_mode = "hvOn" })
