terraform {
  source = "tfr:///Terraform-VMWare-Modules/vm/vsphere?version=3.5.0"
}

inputs = {
  vmname = "build-agent"
}
