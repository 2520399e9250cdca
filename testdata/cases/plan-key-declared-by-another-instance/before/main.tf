resource "aws_vpc" "x" {
  count = 2
  tags  = var.tags[count.index]
}
