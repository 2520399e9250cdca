# Secrets, access and monitoring on Azure.

rule "azure-secret-set-elsewhere" {
  level     = "sensitive"
  resources = ["azurerm_api_management_named_value", "azurerm_key_vault_secret"]

  # A value that Terraform computes is no placeholder.
  when   = constant(value)
  ignore = [value]

  reason   = "Terraform only seeds this value."
  cause    = "Terraform stores a placeholder, and an operator or a rotation stores the real value. The provider reads that back, and the plan restores the placeholder."
  cost     = "A new value in the configuration is never stored, even when it is meant to replace a leaked one. The real value still ends up in the state."
  cure     = "For a Key Vault secret, pass the placeholder in value_wo, or create the secret outside Terraform. For a named value, use value_from_key_vault."
  versions = "all azurerm versions"
  sources = [
    "https://github.com/pagopa/pagopa-infra/blob/1961a2fb39b6/src/domains/shared-common/02_security.tf",
    "https://github.com/pagopa/pagopa-infra/blob/1961a2fb39b6/src/domains/afm-app/04_apim_afm_marketplace.tf",
    "https://github.com/hashicorp/terraform-provider-azurerm/blob/v5.2.0/website/docs/r/key_vault_secret.html.markdown",
  ]
}

rule "azure-key-vault-operator-policy" {
  level     = "sensitive"
  resources = ["azurerm_key_vault_access_policy"]
  when      = from_data(object_id, "azure*_client_config")
  ignore    = [object_id]

  reason   = "The policy stays with whoever created it."
  cause    = "The policy names whoever runs Terraform. When another person or a pipeline makes the plan, it replaces the policy and takes the access away from the first."
  cost     = "The first identity keeps its access to the vault, and later ones get none."
  cure     = "Grant the access to a group that holds everyone who runs Terraform."
  versions = "all azurerm versions"
  sources  = ["https://github.com/Azure/sap-automation/blob/79348bf9e53f/deploy/terraform/terraform-units/modules/sap_deployer/key_vault.tf"]
}

rule "azure-redis-backup-connection" {
  level     = "sensitive"
  resources = ["azurerm_redis_cache"]
  when      = set(redis_configuration[0].rdb_storage_connection_string) && version("< 4.10.0")
  ignore    = [redis_configuration[0].rdb_storage_connection_string]

  reason   = "Azure hides the key in this connection string."
  cause    = "Azure returns the backup's connection string without its account key, so the configured one looks new in every plan."
  cost     = "A rotated storage key never reaches the cache, and its backups then fail."
  cure     = "Upgrade the provider to 4.10.0 or later, which keeps the configured string."
  versions = "azurerm before 4.10.0"
  sources = [
    "https://github.com/hashicorp/terraform-provider-azurerm/blob/v5.2.0/website/docs/r/redis_cache.html.markdown",
    "https://github.com/hashicorp/terraform-provider-azurerm/blob/v5.2.0/internal/services/redis/redis_cache_resource.go",
  ]
}

rule "azure-vm-policy-identity" {
  level     = "sensitive"
  resources = ["azurerm_linux_virtual_machine", "azurerm_windows_virtual_machine"]
  when      = !set(identity)
  ignore    = [identity]

  reason   = "Azure Policy gives the VM a managed identity."
  cause    = "Policies that install the monitoring agent or machine configuration assign a managed identity to each VM. The plan removes it, and the policy assigns it again."
  cost     = "An identity that anyone assigns goes unnoticed, with all of its permissions. An identity block added later has no effect."
  cure     = "Declare the same identity on the VM."
  versions = "azurerm 2 and later"
  sources = [
    "https://github.com/Azure/terraform-azurerm-avm-res-compute-virtualmachine/issues/117",
    "https://github.com/hashicorp/terraform-provider-azurerm/issues/9464",
  ]
}

rule "azure-aks-defender-policy" {
  level     = "sensitive"
  resources = ["azurerm_kubernetes_cluster"]
  when      = !set(microsoft_defender)
  ignore    = [microsoft_defender]

  reason   = "Azure Policy turns on Defender for the cluster."
  cause    = "A policy enables Microsoft Defender on each cluster. The plan turns it off, and the policy turns it on again."
  cost     = "Terraform does not notice if Defender is turned off, and a microsoft_defender block added later has no effect."
  cure     = "Declare the block, with the workspace that the policy uses."
  versions = "azurerm 3 and later"
  sources  = ["https://github.com/Azure/mapotf/blob/37ae6b82858f/readme.md"]
}

rule "azure-diagnostic-categories" {
  level     = "sensitive"
  resources = ["azurerm_monitor_diagnostic_setting"]
  ignore    = [if_set(log), if_set(metric)]

  reason   = "Azure also lists the categories that are turned off."
  cause    = "Azure returns every log and metric category of the target, enabled or not. The provider plans to remove those that the configuration lacks, and the plan never settles."
  cost     = "Edits to the categories have no effect, and Terraform does not notice when one is turned off, audit logs included."
  cure     = "Use enabled_log and enabled_metric blocks, which list only what is turned on."
  versions = "azurerm 2 and 3 (log), and up to 4 (metric)"
  sources = [
    "https://github.com/hashicorp/terraform-provider-azurerm/issues/5673",
    "https://github.com/hashicorp/terraform-provider-azurerm/issues/10388",
  ]
}

rule "azure-diagnostic-destination-type" {
  level     = "opt-in"
  resources = ["azurerm_monitor_diagnostic_setting"]
  when      = set(log_analytics_destination_type)
  ignore    = [log_analytics_destination_type]

  reason   = "Azure does not keep this setting for every service."
  cause    = "Only some services let you choose their Log Analytics tables. For the others Azure does not return the configured choice, and every plan sets it again."
  cost     = "Switching between shared and dedicated tables has no effect."
  cure     = "Leave the argument unset for those services."
  versions = "azurerm 2 and later"
  sources = [
    "https://github.com/hashicorp/terraform-provider-azurerm/blob/v5.2.0/website/docs/r/monitor_diagnostic_setting.html.markdown",
    "https://github.com/hashicorp/terraform-provider-azurerm/pull/6769",
  ]
}
