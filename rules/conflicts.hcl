# Resources that list their parts inline, while separate resources add more of the same.

rule "inline-rule-conflict" {
  level = "auto"

  case {
    resources = ["aws_security_group", "aws_default_security_group"]
    when = set(ingress) && (
      companion("aws_security_group_rule", security_group_id, type == "ingress") ||
      companion("aws_vpc_security_group_ingress_rule", security_group_id)
    )
    ignore = [ingress]
  }

  case {
    resources = ["aws_security_group", "aws_default_security_group"]
    when = set(egress) && (
      companion("aws_security_group_rule", security_group_id, type == "egress") ||
      companion("aws_vpc_security_group_egress_rule", security_group_id)
    )
    ignore = [egress]
  }

  case {
    resources = ["aws_route_table", "aws_default_route_table"]
    when      = set(route) && companion("aws_route", route_table_id)
    ignore    = [route]
  }

  case {
    resources = ["azurerm_network_security_group"]
    when      = set(security_rule) && companion("azurerm_network_security_rule", network_security_group_name)
    ignore    = [security_rule]
  }

  case {
    resources = ["azurerm_route_table"]
    when      = set(route) && companion("azurerm_route", route_table_name)
    ignore    = [route]
  }

  case {
    resources = ["azurerm_virtual_network"]
    when      = set(subnet) && companion("azurerm_subnet", virtual_network_name)
    ignore    = [subnet]
  }

  manual = "Choose one form: move the inline blocks into resources of their own, or the separate resources into the block. An entry would only hide later edits to the inline blocks."

  reason   = "Inline blocks and separate resources undo each other."
  cause    = "Inline rules, routes or subnets claim the whole list. So each apply of this resource removes what the separate resources added, and the next one adds it again."
  cost     = "The inline blocks would no longer be applied, and nobody would notice a rule or a route that was added by hand. So this rule never writes the entry."
  cure     = "Use only one form. To keep the separate resources, import each inline block as one, and then delete the inline blocks."
  versions = "all aws and azurerm versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/blob/044fb3171c30/website/docs/r/route.html.markdown",
    "https://github.com/hashicorp/terraform-provider-azurerm/blob/033f40eb3a26/website/docs/r/network_security_rule.html.markdown",
  ]
}
