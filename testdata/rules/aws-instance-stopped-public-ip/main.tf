# fires: associate_public_ip_address
resource "aws_instance" "public" {
  associate_public_ip_address = true
}

# near miss: it has no address to lose
resource "aws_instance" "private" {
  associate_public_ip_address = false
}
