# manual: ingress
resource "aws_network_acl" "inbound" {
  ingress {
    rule_no = 100
  }
}

resource "aws_network_acl_rule" "ssh" {
  network_acl_id = aws_network_acl.inbound.id
}

# manual: egress
resource "aws_network_acl" "outbound" {
  egress {
    rule_no = 100
  }
}

resource "aws_network_acl_rule" "dns" {
  network_acl_id = aws_network_acl.outbound.id
  egress         = true
}

# near miss: the separate rule is for the other direction
resource "aws_network_acl" "split" {
  ingress {
    rule_no = 100
  }
}

resource "aws_network_acl_rule" "web" {
  network_acl_id = aws_network_acl.split.id
  egress         = true
}
