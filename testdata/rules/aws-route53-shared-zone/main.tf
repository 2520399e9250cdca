# fires: vpc
resource "aws_route53_zone" "private" {
  vpc {
    vpc_id = aws_vpc.main.id
  }
}

# near miss: a public zone has no VPCs
resource "aws_route53_zone" "public" {
  name = "example.com"
}

# near miss: aws-route53-zone-associations covers it
resource "aws_route53_zone" "associated" {
  vpc {
    vpc_id = aws_vpc.main.id
  }
}

resource "aws_route53_zone_association" "other" {
  zone_id = aws_route53_zone.associated.zone_id
}
