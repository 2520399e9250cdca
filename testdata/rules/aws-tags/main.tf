# fires: tags
resource "aws_vpc" "main" {
  tags = { Name = "main" }
}

# near miss: a route has no tags
resource "aws_route" "default" {
  destination_cidr_block = "0.0.0.0/0"
}
