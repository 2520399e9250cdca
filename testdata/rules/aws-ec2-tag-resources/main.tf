# fires: tags["Tier"]
resource "aws_subnet" "tagged" {
  tags = { Name = "app" }
}

resource "aws_ec2_tag" "tier" {
  resource_id = aws_subnet.tagged.id
  key         = "Tier"
  value       = "private"
}

# near miss: no aws_ec2_tag refers to it
resource "aws_subnet" "other" {
  tags = { Name = "db" }
}
