# Azure virtual machines and scale sets.

rule "azure-imported-os-profile" {
  level     = "auto"
  resources = ["azurerm_linux_virtual_machine", "azurerm_windows_virtual_machine", "azurerm_virtual_machine"]
  when      = imported()

  case {
    resources = ["azurerm_linux_virtual_machine"]
    ignore    = [if_set(custom_data)]
  }

  case {
    resources = ["azurerm_windows_virtual_machine"]
    ignore    = [if_set(custom_data), if_set(additional_unattend_content)]
  }

  case {
    resources = ["azurerm_virtual_machine"]
    when      = set(os_profile.custom_data)
    ignore    = [os_profile]
    manual    = "os_profile can only be ignored whole, admin password included. Remove custom_data, or accept that with fix --select azure-os-profile."
  }

  reason   = "Azure never returns first-boot data to an import."
  cause    = "Azure does not return a VM's custom data or unattend content, so an import leaves them empty in the state. The configured value then looks new, and the first plan replaces the VM."
  cost     = "A later edit to the first-boot data no longer rebuilds the VM. It takes effect at the next replacement."
  versions = "azurerm 2 and later"
  sources = [
    "https://github.com/hashicorp/terraform-provider-azurerm/issues/7234",
    "https://github.com/hashicorp/terraform-provider-azurerm/blob/v5.2.0/internal/services/compute/windows_virtual_machine_resource.go",
    "https://github.com/hashicorp/terraform-provider-azurerm/blob/v5.2.0/internal/services/legacy/virtual_machine_resource.go",
  ]
}

rule "azure-image-reference" {
  level     = "opt-in"
  resources = ["azurerm_*virtual_machine", "azurerm_*virtual_machine_scale_set"]

  case {
    resources = ["azurerm_virtual_machine"]
    ignore    = [if_set(storage_image_reference)]
  }

  case {
    resources = [
      "azurerm_linux_virtual_machine",
      "azurerm_windows_virtual_machine",
      "azurerm_linux_virtual_machine_scale_set",
      "azurerm_windows_virtual_machine_scale_set",
      "azurerm_orchestrated_virtual_machine_scale_set",
    ]
    ignore = [if_set(source_image_id), if_set(source_image_reference)]
  }

  reason   = "A newer image must not rebuild existing machines."
  cause    = "An image that is looked up changes when a version is published, and is unknown whenever Terraform defers the lookup. Either way the plan replaces a VM, or updates a scale set's instances."
  cost     = "Choosing another image has no effect until the resource is replaced. A scale set keeps starting new instances from the old image."
  cure     = "Pin the image version. If depends_on on a module defers the lookup, pass the image id into the module instead."
  versions = "azurerm 2 and later"
  sources = [
    "https://github.com/hashicorp/terraform-provider-azurerm/blob/v5.2.0/internal/services/legacy/virtual_machine_resource.go",
    "https://github.com/hashicorp/terraform-provider-azurerm/blob/v5.2.0/internal/services/compute/linux_virtual_machine_resource.go",
  ]
}

rule "azure-os-profile" {
  level     = "sensitive"
  resources = ["azurerm_*virtual_machine", "azurerm_*virtual_machine_scale_set"]

  case {
    resources = [
      "azurerm_virtual_machine",
      "azurerm_virtual_machine_scale_set",
      "azurerm_orchestrated_virtual_machine_scale_set",
    ]
    ignore = [os_profile]
  }

  case {
    resources = ["azurerm_linux_virtual_machine"]
    ignore = [
      if_set(admin_username),
      if_set(admin_password),
      if_set(computer_name),
      if_set(custom_data),
      if_set(disable_password_authentication),
    ]
  }

  case {
    resources = ["azurerm_windows_virtual_machine"]
    ignore    = [if_set(admin_username), if_set(admin_password), if_set(computer_name), if_set(custom_data)]
  }

  case {
    resources = ["azurerm_linux_virtual_machine_scale_set"]
    ignore = [
      if_set(admin_username),
      if_set(admin_password),
      if_set(computer_name_prefix),
      if_set(custom_data),
      if_set(disable_password_authentication),
    ]
  }

  case {
    resources = ["azurerm_windows_virtual_machine_scale_set"]
    ignore    = [if_set(admin_username), if_set(admin_password), if_set(computer_name_prefix), if_set(custom_data)]
  }

  reason   = "An OS profile change must not rebuild the machine."
  cause    = "Azure fixes most of the OS profile at creation and never returns its secrets. An import, a regenerated password or an edited cloud-init file can therefore plan a replacement."
  cost     = "A new admin password in the configuration is not applied, and the old one stays valid. Edits to names and custom data are hidden too."
  cure     = "After an import, write the real names into the block. For a single imported VM, azure-imported-os-profile ignores only the first-boot data."
  versions = "azurerm 2 and later"
  sources = [
    "https://github.com/hashicorp/terraform-provider-azurerm/blob/v5.2.0/internal/services/legacy/virtual_machine_resource.go",
    "https://github.com/hashicorp/terraform-provider-azurerm/blob/v5.2.0/internal/services/compute/linux_virtual_machine_resource.go",
  ]
}

rule "azure-admin-ssh-key" {
  level     = "sensitive"
  resources = ["azurerm_linux_virtual_machine"]
  ignore    = [admin_ssh_key]

  reason   = "A new SSH key must not rebuild the VM."
  cause    = "The provider cannot update admin_ssh_key on a VM, so a rotated key, or one read from each operator's own disk, plans a replacement."
  cost     = "The new key is not installed, and the old key still opens the VM."
  cure     = "Rotate keys on the running VM with the VMAccess extension, or log in through Entra ID."
  versions = "azurerm 2 and later"
  sources  = ["https://github.com/hashicorp/terraform-provider-azurerm/blob/v5.2.0/internal/services/compute/ssh_keys.go"]
}

rule "azure-gallery-application-assignment" {
  level     = "auto"
  resources = ["azurerm_linux_virtual_machine", "azurerm_windows_virtual_machine"]
  when = (
    !set(gallery_application) &&
    companion("azurerm_virtual_machine_gallery_application_assignment", virtual_machine_id)
  )
  ignore = [gallery_application]

  reason   = "Assignment resources manage the VM's applications."
  cause    = "The VM reads back the application that an assignment resource added, and plans to remove it."
  cost     = "Applications assigned by hand go unnoticed, and a gallery_application block added later has no effect."
  cure     = "Declare the applications in gallery_application blocks instead."
  versions = "azurerm versions that have the assignment resource"
  sources = [
    "https://github.com/hashicorp/terraform-provider-azurerm/blob/v5.2.0/website/docs/r/virtual_machine_gallery_application_assignment.html.markdown",
    "https://github.com/hashicorp/terraform-provider-azurerm/blob/v5.2.0/website/docs/r/linux_virtual_machine.html.markdown",
  ]
}

rule "azure-vm-join-extension" {
  level     = "sensitive"
  resources = ["azurerm_virtual_machine_extension"]
  when      = contains(["DSC", "JsonADDomainExtension"], type)
  ignore    = [if_set(protected_settings), if_set(settings)]

  reason   = "The extension only has to run once."
  cause    = "These extensions join a VM to a domain or a host pool, with a password or a token that changes later. Each change runs the extension again on a machine that has already joined."
  cost     = "No edit to the settings is applied, including a rotated password or another DSC configuration."
  versions = "azurerm 2 and later"
  sources = [
    "https://github.com/Azure/terraform/blob/c710dcd10c30/quickstart/101-azure-virtual-desktop/host.tf",
    "https://github.com/NHSDigital/dtos-devops-templates/blob/2ee82c6494d8/infrastructure/modules/virtual-desktop/session-host.tf",
  ]
}
