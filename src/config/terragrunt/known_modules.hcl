# Well-known modules, so that a unit can be examined without its code on disk.
#
# An outline holds every resource of those versions, with only the arguments that
# rules test. A range must end at a release that was read: an override made from
# a wrong outline would drop the module's own entries.

# No release of this module has a lifecycle block, a child module or a version
# constraint on the provider.
module "Terraform-VMWare-Modules/vm/vsphere" {
  repository = "github.com/Terraform-VMWare-Modules/terraform-vsphere-vm"
  versions   = ">= 1.0.0, <= 1.5.0"
  outline    = <<-EOT
    resource "vsphere_virtual_machine" "Linux" {}

    resource "vsphere_virtual_machine" "Windows" {}
  EOT
}

module "Terraform-VMWare-Modules/vm/vsphere" {
  repository = "github.com/Terraform-VMWare-Modules/terraform-vsphere-vm"
  versions   = ">= 1.6.0, <= 2.3.0"
  outline    = <<-EOT
    resource "vsphere_virtual_machine" "Linux" {
      ept_rvi_mode = var.ept_rvi_mode
      hv_mode      = var.hv_mode
    }

    resource "vsphere_virtual_machine" "Windows" {
      ept_rvi_mode = var.ept_rvi_mode
      hv_mode      = var.hv_mode
    }
  EOT
}

module "Terraform-VMWare-Modules/vm/vsphere" {
  repository = "github.com/Terraform-VMWare-Modules/terraform-vsphere-vm"
  versions   = ">= 3.0.0, <= 3.8.0"
  outline    = <<-EOT
    resource "vsphere_virtual_machine" "vm" {
      ept_rvi_mode = var.ept_rvi_mode
      hv_mode      = var.hv_mode
    }
  EOT
}
