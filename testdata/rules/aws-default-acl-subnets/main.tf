# fires: subnet_ids
resource "aws_default_network_acl" "unlisted" {
  default_network_acl_id = aws_vpc.main.default_network_acl_id
}

# near miss: the configuration lists the subnets
resource "aws_default_network_acl" "listed" {
  subnet_ids = [aws_subnet.app.id]
}
