# fires: vpc
resource "aws_route53_zone" "shared" {
  vpc {
    vpc_id = var.own_vpc
  }
}

resource "aws_route53_zone_association" "partner" {
  zone_id = aws_route53_zone.shared.zone_id
  vpc_id  = var.partner_vpc
}

# near miss: every VPC is declared inline
resource "aws_route53_zone" "own" {
  vpc {
    vpc_id = var.own_vpc
  }
}
