terraform {
  source = "tfr:///Terraform-VMWare-Modules/vm/vsphere?version=3.8.0"
}
