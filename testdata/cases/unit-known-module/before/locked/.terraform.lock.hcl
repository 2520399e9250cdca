provider "registry.terraform.io/hashicorp/vsphere" {
  version = "2.12.0"
}
