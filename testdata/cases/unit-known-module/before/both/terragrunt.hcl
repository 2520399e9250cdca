terraform {
  source = "tfr:///Terraform-VMWare-Modules/vm/vsphere?version=2.3.0"
}
