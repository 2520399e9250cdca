# manual: security_groups
resource "aws_network_interface" "listed" {
  security_groups = ["sg-1"]
}

resource "aws_network_interface_sg_attachment" "a" {
  network_interface_id = aws_network_interface.listed.id
}

# manual: vpc_security_group_ids
resource "aws_instance" "listed" {
  vpc_security_group_ids = ["sg-1"]
}

resource "aws_network_interface_sg_attachment" "b" {
  network_interface_id = aws_instance.listed.primary_network_interface_id
}

# near miss: it lists no groups
resource "aws_network_interface" "bare" {
}

resource "aws_network_interface_sg_attachment" "c" {
  network_interface_id = aws_network_interface.bare.id
}
