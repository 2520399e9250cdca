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
