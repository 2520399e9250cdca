terraform {
  required_providers {
    vsphere = {
      source  = "vmware/vsphere"
      version = ">= 2.8.2"
    }
  }
}

# near miss: this provider has no defaults for the modes
resource "vsphere_virtual_machine" "vm" {
  name = "web"
}
