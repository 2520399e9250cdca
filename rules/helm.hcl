# Helm releases.

rule "helm-release-upgraded-elsewhere" {
  level     = "opt-in"
  resources = ["helm_release"]
  when      = set(version)
  ignore    = [version]

  reason   = "The release is upgraded outside Terraform."
  cause    = "Terraform installs the chart once, and Flux or a pipeline upgrades the release from then on. The provider reads back the newer chart version, and the plan downgrades it."
  cost     = "Editing version no longer upgrades the release. An edit to any other argument still runs an upgrade, with the values in the configuration."
  cure     = "Hand the release over: after the first install, drop it from the state with a removed block."
  versions = "helm 2 and 3"
  sources  = ["https://github.com/hashicorp/terraform-provider-helm/blob/v3.1.2/helm/resource_helm_release.go"]
}
