# fires: associate_public_ip_address
resource "aws_instance" "direct" {
  associate_public_ip_address = false
}

resource "aws_eip" "direct" {
  instance = aws_instance.direct.id
}

# fires: associate_public_ip_address
resource "aws_instance" "associated" {
  associate_public_ip_address = false
}

resource "aws_eip_association" "associated" {
  instance_id = aws_instance.associated.id
}

# near miss: it has no Elastic IP, so a public address would be real drift
resource "aws_instance" "private" {
  associate_public_ip_address = false
}
