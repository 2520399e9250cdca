variable "disks" {
  type = map(object({ size = number }))
}

resource "aws_ebs_volume" "this" {
  for_each = var.disks

  availability_zone = "eu-west-1a"
  size              = each.value.size
}
