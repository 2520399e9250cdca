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
  when      = companion("aws_wafv2_web_acl_rule_group_association", web_acl_arn)
  ignore    = [rule]

  reason   = "Association resources add rules to this web ACL."
  cause    = "An association adds a rule to the web ACL, which owns all of its rules and plans to remove it."
  cost     = "Edits to the inline firewall rules have no effect, and rules changed by hand go unnoticed."
  cure     = "Refer to the rule group from an inline rule."
  versions = "aws 6"
  sources  = ["https://github.com/hashicorp/terraform-provider-aws/blob/0b4c0463956d/website/docs/r/wafv2_web_acl_rule_group_association.html.markdown"]
}
