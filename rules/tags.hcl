# Whole maps of tags, labels and annotations, to which outside tools add keys.
# With a plan, these rules allow single keys to be ignored in place of the map.

rule "azure-tags" {
  level     = "opt-in"
  resources = ["azurerm_*"]
  ignore    = [tags]

  reason   = "Azure Policy and other tools add tags."
  cause    = "Azure Policy, cost tools and Azure services add tags after a resource is created. The provider reads all of them back and plans to remove those that the configuration lacks."
  cost     = "Tag edits in the configuration no longer reach existing resources."
  cure     = "Ignore only the foreign keys: fix --plan finds them, and a rule of your own can list them."
  versions = "all azurerm versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-azurerm/pull/7125",
    "https://github.com/microsoft/AzureTRE/blob/3b773995fb73/core/terraform/main.tf",
  ]
}

rule "aws-tags" {
  level     = "opt-in"
  resources = ["aws_*"]
  ignore    = [tags]

  reason   = "Tools outside Terraform add tags."
  cause    = "Inventory tools, scanners and Kubernetes controllers tag resources. The provider plans to remove every tag that the configuration lacks, apart from those that start with aws:."
  cost     = "Edits to a resource's tags no longer apply, including tags that IAM policies test."
  cure     = "List the foreign keys or their prefixes in the provider's ignore_tags block."
  versions = "all aws versions; ignore_tags needs 2.60.0"
  sources  = ["https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/resource-tagging.html.md"]
}
