# Resources that undo each other. These rules advise: the cure is a change to the code, and not an entry.

rule "inline-rule-conflict" {
  level = "auto"

  case {
    resources = ["aws_security_group", "aws_default_security_group"]
    when = set(ingress) && (
      companion("aws_security_group_rule", security_group_id, type == "ingress") ||
      companion("aws_vpc_security_group_ingress_rule", security_group_id)
    )
    about = [ingress]
  }

  case {
    resources = ["aws_security_group", "aws_default_security_group"]
    when = set(egress) && (
      companion("aws_security_group_rule", security_group_id, type == "egress") ||
      companion("aws_vpc_security_group_egress_rule", security_group_id)
    )
    about = [egress]
  }

  case {
    resources = ["aws_route_table", "aws_default_route_table"]
    when      = set(route) && companion("aws_route", route_table_id)
    about     = [route]
  }

  case {
    resources = ["azurerm_network_security_group"]
    when      = set(security_rule) && companion("azurerm_network_security_rule", network_security_group_name)
    about     = [security_rule]
  }

  case {
    resources = ["azurerm_route_table"]
    when      = set(route) && companion("azurerm_route", route_table_name)
    about     = [route]
  }

  case {
    resources = ["azurerm_virtual_network"]
    when      = set(subnet) && companion("azurerm_subnet", virtual_network_name)
    about     = [subnet]
  }

  reason   = "Inline blocks and separate resources undo each other."
  cause    = "Inline rules, routes or subnets claim the whole list. So each apply of this resource removes what the separate resources added, and the next one adds it again. To keep the separate resources, import each inline block as one before you delete it."
  cure     = "Choose one form: move the inline blocks into resources of their own, or the separate resources into the block. An entry would only hide later edits to the inline blocks."
  versions = "all aws and azurerm versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/blob/044fb3171c30/website/docs/r/route.html.markdown",
    "https://github.com/hashicorp/terraform-provider-azurerm/blob/033f40eb3a26/website/docs/r/network_security_rule.html.markdown",
  ]
}

rule "aws-exclusive-policy-attachment" {
  level     = "auto"
  resources = ["aws_iam_policy_attachment"]

  case {
    when = (
      sibling("aws_iam_policy_attachment", [policy_arn], roles, roles) ||
      sibling("aws_iam_role_policy_attachment", [policy_arn], roles, role)
    )
  }

  case {
    when = (
      sibling("aws_iam_policy_attachment", [policy_arn], users, users) ||
      sibling("aws_iam_user_policy_attachment", [policy_arn], users, user)
    )
  }

  case {
    when = (
      sibling("aws_iam_policy_attachment", [policy_arn], groups, groups) ||
      sibling("aws_iam_group_policy_attachment", [policy_arn], groups, group)
    )
  }

  reason   = "This attachment detaches what another one of the policy attaches."
  cause    = "aws_iam_policy_attachment claims every attachment of its policy in the account. It reads back the roles, users and groups that another resource has attached, and detaches them."
  cure     = "Use aws_iam_role_policy_attachment, or its form for a user or a group, once for each of them. Retire this resource with a `removed` block that has destroy = false, because destroying it detaches the policy from everyone."
  versions = "all aws versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/blob/0c7a09fd7c88/website/docs/r/iam_policy_attachment.html.markdown",
    "https://github.com/hashicorp/terraform-provider-aws/issues/106",
    "https://github.com/hashicorp/terraform-provider-aws/issues/94",
  ]
}
