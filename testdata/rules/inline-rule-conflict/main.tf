# manual: ingress
resource "aws_security_group" "both" {
  ingress {
    from_port = 443
  }

  egress {
    from_port = 0
  }
}

resource "aws_vpc_security_group_ingress_rule" "ssh" {
  security_group_id = aws_security_group.both.id
}

# near miss: each direction has one form, and another group's rule only names this one as its source
resource "aws_security_group" "apart" {
  egress {
    from_port = 0
  }
}

resource "aws_security_group_rule" "in" {
  type                     = "ingress"
  security_group_id        = aws_security_group.apart.id
  source_security_group_id = aws_security_group.both.id
}

# manual: route
resource "aws_route_table" "public" {
  route {
    cidr_block = "0.0.0.0/0"
  }
}

resource "aws_route" "peering" {
  route_table_id = aws_route_table.public.id
}

# manual: security_rule
resource "azurerm_network_security_group" "web" {
  security_rule {
    name = "https"
  }
}

resource "azurerm_network_security_rule" "ssh" {
  network_security_group_name = azurerm_network_security_group.web.name
}

# manual: subnet
resource "azurerm_virtual_network" "main" {
  subnet {
    name = "a"
  }
}

resource "azurerm_subnet" "b" {
  virtual_network_name = azurerm_virtual_network.main.name
}

# near miss: it has only separate subnets
resource "azurerm_virtual_network" "other" {
  name = "other"
}

resource "azurerm_subnet" "c" {
  virtual_network_name = azurerm_virtual_network.other.name
}
