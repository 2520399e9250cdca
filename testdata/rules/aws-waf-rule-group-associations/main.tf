# fires: rule
resource "aws_wafv2_web_acl" "separate" {
  scope = "REGIONAL"
}

resource "aws_wafv2_web_acl_rule_group_association" "bots" {
  web_acl_arn = aws_wafv2_web_acl.separate.arn
}

# near miss: no association refers to it
resource "aws_wafv2_web_acl" "inline" {
  scope = "REGIONAL"
}

# fires: rule
resource "aws_wafv2_web_acl" "separate_rules" {
  name = "shop"
}

resource "aws_wafv2_web_acl_rule" "rate_limit" {
  web_acl_arn = aws_wafv2_web_acl.separate_rules.arn
}
