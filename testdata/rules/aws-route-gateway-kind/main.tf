resource "aws_nat_gateway" "main" {
  count = 2
}

resource "aws_internet_gateway" "main" {
}

# manual: gateway_id, nat_gateway_id, transit_gateway_id
resource "aws_route" "nat" {
  gateway_id = aws_nat_gateway.main[0].id
}

# manual: gateway_id, nat_gateway_id, transit_gateway_id
resource "aws_route" "transit" {
  gateway_id = "tgw-0123456789abcdef0"
}

# manual: route
resource "aws_route_table" "private" {
  route {
    gateway_id = aws_internet_gateway.main.id
  }
  route {
    gateway_id = aws_nat_gateway.main[1].id
  }
}

# near miss: each has its own argument
resource "aws_route_table" "public" {
  route {
    gateway_id = aws_internet_gateway.main.id
  }
  route {
    nat_gateway_id = aws_nat_gateway.main[0].id
  }
}
