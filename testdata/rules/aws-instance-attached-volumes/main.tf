# fires: ebs_block_device
resource "aws_instance" "mixed" {
  ebs_block_device {
    device_name = "/dev/sdf"
  }
}

resource "aws_volume_attachment" "mixed" {
  instance_id = aws_instance.mixed.id
}

# near miss: all of its volumes are attached separately
resource "aws_instance" "separate" {
  instance_type = "t3.small"
}

resource "aws_volume_attachment" "separate" {
  instance_id = aws_instance.separate.id
}
