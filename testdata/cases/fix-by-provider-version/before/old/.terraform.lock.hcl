provider "registry.terraform.io/hashicorp/vsphere" {
  version = "2.8.1"
}
