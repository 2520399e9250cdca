resource "aws_vpc" "shadowed" {
  lifecycle {
    ignore_changes = [cidr_block]
  }
}
