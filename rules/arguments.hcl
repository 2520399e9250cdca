# Arguments that a provider accepts, and that do not do what they seem to. These rules advise: the cure is a change
# to the code, and not an entry.

rule "aws-instance-security-group-ids" {
  level     = "auto"
  resources = ["aws_instance"]
  when      = surely(from_attribute(security_groups, "*aws_*security_group.id") || matches(security_groups, "^sg-"))

  reason   = "Group ids in security_groups replace the instance in every plan."
  cause    = "security_groups takes names, and only in the default VPC. An instance starts with ids there too, but the provider reads them back into vpc_security_group_ids. So the argument always differs, and it forces a replacement."
  cure     = "Rename the argument to vpc_security_group_ids. The instance then stays as it is."
  versions = "all aws versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/issues/5591",
    "https://github.com/hashicorp/terraform/issues/6996",
  ]
}

rule "aws-parameter-overwrites-live-value" {
  level     = "auto"
  resources = ["aws_ssm_parameter"]
  when      = surely(overwrite == true && (ignored(value) && set(value) || ignored(insecure_value) && set(insecure_value)))
  about     = [overwrite]

  reason   = "Creating this parameter overwrites a live value with its placeholder."
  cause    = "ignore_changes does nothing when a resource is created. If the parameter exists but is not in the state, as after a rename or a lost state, overwrite = true replaces its real value without an error."
  cure     = "Take out overwrite = true, so that creating it fails if the parameter exists. Bring an existing one into the state with an import block."
  versions = "all aws versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/blob/021e60b20cb7/internal/service/ssm/parameter.go",
    "https://github.com/hashicorp/terraform-provider-aws/issues/1481",
  ]
}
