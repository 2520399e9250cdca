# fires: volume_tags
resource "aws_instance" "attached" {
  volume_tags = { Name = "root" }
}

resource "aws_volume_attachment" "data" {
  instance_id = aws_instance.attached.id
}

# near miss: no volume is attached separately
resource "aws_instance" "alone" {
  volume_tags = { Name = "root" }
}
