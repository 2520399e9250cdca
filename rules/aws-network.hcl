# AWS networking.

rule "aws-default-acl-subnets" {
  level     = "auto"
  resources = ["aws_default_network_acl"]
  when      = !set(subnet_ids)
  ignore    = [subnet_ids]

  reason   = "AWS adds every subnet that has no other ACL."
  cause    = "A subnet without a network ACL of its own belongs to the default one. The plan tries to remove it, which cannot be done, so the change returns on every run."
  cost     = "The plan no longer shows that a subnet has fallen back to the default ACL. The ACL's rules stay managed."
  versions = "all aws versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/blob/0832dc0b9514/website/docs/r/default_network_acl.html.markdown",
    "https://github.com/terraform-aws-modules/terraform-aws-vpc/blob/82d1929e669e/main.tf",
  ]
}

rule "aws-route53-zone-associations" {
  level     = "opt-in"
  resources = ["aws_route53_zone"]
  when      = companion("aws_route53_zone_association", zone_id)
  ignore    = [vpc]

  reason   = "Association resources add VPCs to this zone."
  cause    = "A private zone owns its whole list of VPCs, and plans to remove the one that an aws_route53_zone_association added."
  cost     = "Edits to the vpc blocks have no effect, and VPCs associated by hand go unnoticed."
  cure     = "Within one account, declare every VPC in a vpc block."
  versions = "all aws versions"
  sources  = ["https://github.com/hashicorp/terraform-provider-aws/blob/133d5536522d/website/docs/r/route53_zone_association.html.markdown"]
}

rule "aws-waf-rule-group-associations" {
  level     = "sensitive"
  resources = ["aws_wafv2_web_acl"]
  when      = companion(["aws_wafv2_web_acl_rule", "aws_wafv2_web_acl_rule_group_association"], web_acl_arn)
  ignore    = [rule]

  reason   = "Association resources add rules to this web ACL."
  cause    = "An association, or an aws_wafv2_web_acl_rule, adds a rule to the web ACL, which owns all of its rules and plans to remove it."
  cost     = "Edits to the inline firewall rules have no effect, and rules changed by hand go unnoticed."
  cure     = "Declare every rule inline, and refer to a rule group from one of them."
  versions = "aws 6"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/blob/0b4c0463956d/website/docs/r/wafv2_web_acl_rule_group_association.html.markdown",
    "https://github.com/hashicorp/terraform-provider-aws/blob/08136a9d302a/website/docs/r/wafv2_web_acl_rule.html.markdown",
  ]
}

rule "aws-route53-shared-zone" {
  level     = "opt-in"
  resources = ["aws_route53_zone"]
  when      = set(vpc) && !companion("aws_route53_zone_association", zone_id)
  ignore    = [vpc]

  reason   = "Other configurations add VPCs to this zone."
  cause    = "A private zone owns its whole list of VPCs, and plans to remove those that another account or configuration has associated. Names then stop resolving there."
  cost     = "Edits to the vpc blocks have no effect, and VPCs associated by hand go unnoticed."
  cure     = "Within one account, declare every VPC in a vpc block."
  versions = "all aws versions"
  sources = [
    "https://github.com/alphagov/forms-deploy/blob/ab018229f0c2/infra/deployments/forms/account/dns.tf",
    "https://github.com/ministryofjustice/modernisation-platform/blob/ed8a7936d0d1/terraform/modules/dns-zone/main.tf",
  ]
}

rule "aws-subnet-chosen-zone" {
  level     = "opt-in"
  resources = ["aws_subnet"]
  when      = from_data(availability_zone, "aws_availability_zones")
  ignore    = [availability_zone]

  reason   = "Another list of zones must not replace the subnet."
  cause    = "The zone is picked by its position in a list that is looked up. When AWS adds a zone, the same position can name another one, and the plan replaces the subnet and all that is in it."
  cost     = "Moving the subnet to another zone needs apply -replace."
  cure     = "Write out the zones."
  versions = "all aws versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/issues/530",
    "https://github.com/buildkite/terraform-buildkite-elastic-ci-stack-for-aws/pull/78",
  ]
}

rule "aws-waf-ip-set-filled-elsewhere" {
  level     = "sensitive"
  resources = ["aws_wafv2_ip_set"]
  when      = constant(addresses) && !set(addresses[0])
  ignore    = [addresses]

  reason   = "Automation fills this IP set."
  cause    = "Terraform creates the set empty, and a Lambda function or an operator adds addresses to it. The plan empties it again."
  cost     = "Addresses in the configuration are never applied, and one that is added to an allow list by hand goes unnoticed."
  versions = "all aws versions that have WAFv2"
  sources  = ["https://github.com/cds-snc/forms-terraform/blob/d9e398e7a48b/aws/load_balancer/waf.tf"]
}
