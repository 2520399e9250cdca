# Whole maps of tags, labels and annotations, to which outside tools add keys.
# With a plan, these rules allow single keys to be ignored in place of the map.

rule "azure-tags" {
  level     = "opt-in"
  resources = ["azurerm_*"]
  ignore    = [tags]

  reason   = "Azure Policy and other tools add tags."
  cause    = "Azure Policy, cost tools and Azure services add tags after a resource is created. The provider reads all of them back and plans to remove those that the configuration lacks."
  cost     = "Tag edits in the configuration no longer reach existing resources."
  cure     = "Ignore only the keys that others add. `tfsteady add --tag KEY` does that everywhere, and `tfsteady fix --plan` finds the keys."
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
  sources  = ["https://github.com/hashicorp/terraform-provider-aws/blob/1b589c419d41/website/docs/guides/resource-tagging.html.md"]
}

rule "aws-ec2-tag-resources" {
  level     = "opt-in"
  resources = ["aws_instance", "aws_subnet", "aws_vpc"]
  ignore    = [companion_keys(tags, "aws_ec2_tag", resource_id, key)]

  reason   = "An aws_ec2_tag resource manages this tag."
  cause    = "A resource owns all of its tags, so it plans to remove the one that an aws_ec2_tag added, which then adds it again."
  cost     = "None where the aws_ec2_tag targets this resource. If it targets something that the resource only exports, such as its root volume, the resource's own tag of that name is hidden."
  cure     = "Move the tag into the resource's own tags."
  versions = "all aws versions that have aws_ec2_tag"
  sources  = ["https://github.com/hashicorp/terraform-provider-aws/blob/1b589c419d41/website/docs/guides/resource-tagging.html.md"]
}

rule "google-labels" {
  level     = "opt-in"
  resources = ["google_*"]
  when      = maybe(version("< 5.0.0"))
  ignore    = [labels]

  reason   = "Google services and other tools add labels."
  cause    = "Before 5.0.0 the provider owned the whole labels map, and planned to remove any label that a service or another tool had added."
  cost     = "Label edits in the configuration no longer reach existing resources."
  cure     = "Upgrade to 5.0.0 or later, where labels manages only the keys that it declares."
  versions = "google before 5.0.0"
  sources  = ["https://github.com/hashicorp/terraform-provider-google/blob/v7.45.0/website/docs/guides/version_5_upgrade.html.markdown"]
}

rule "kubernetes-labels" {
  level     = "opt-in"
  resources = ["kubernetes_*"]
  ignore    = [metadata[0].labels]

  reason   = "Controllers in the cluster add labels."
  cause    = "Controllers and admission webhooks label objects. The provider hides most keys under kubernetes.io, and plans to remove any other that the configuration lacks."
  cost     = "Label edits no longer apply, including labels that selectors and admission policies depend on."
  cure     = "Match the foreign keys in the provider's ignore_labels."
  versions = "kubernetes 2 and 3"
  sources = [
    "https://github.com/hashicorp/terraform-provider-kubernetes/blob/v3.2.1/docs/index.md",
    "https://github.com/hashicorp/terraform-provider-kubernetes/blob/v3.2.1/kubernetes/structures.go",
  ]
}

rule "kubernetes-annotations" {
  level     = "opt-in"
  resources = ["kubernetes_*"]
  ignore    = [metadata[0].annotations]

  reason   = "Controllers in the cluster add annotations."
  cause    = "Controllers keep their status in annotations. The provider hides most keys under kubernetes.io, and plans to remove any other that the configuration lacks."
  cost     = "Annotation edits no longer apply, including those that configure a load balancer or bind a service account to a cloud identity."
  cure     = "Match the foreign keys in the provider's ignore_annotations."
  versions = "kubernetes 2 and 3"
  sources = [
    "https://github.com/hashicorp/terraform-provider-kubernetes/blob/v3.2.1/docs/index.md",
    "https://github.com/hashicorp/terraform-provider-kubernetes/blob/v3.2.1/kubernetes/structures.go",
  ]
}

rule "oci-tags" {
  level     = "opt-in"
  resources = ["oci_*"]
  ignore    = [if_set(defined_tags), if_set(freeform_tags)]

  reason   = "Tag defaults and OCI services add tags."
  cause    = "A compartment's tag defaults, and services such as OKE, tag resources as they are created. Where the configuration sets a tag map, the provider plans to remove every key that it lacks."
  cost     = "Tag edits in the configuration no longer reach existing resources, including tags that IAM policies test."
  cure     = "List the foreign keys in the provider's ignore_defined_tags. oci-default-tags ignores only the two that Oracle adds."
  versions = "oci 4 and later"
  sources = [
    "https://github.com/oracle/terraform-provider-oci/issues/1394",
    "https://github.com/oracle-terraform-modules/terraform-oci-vcn/pull/100",
  ]
}
