variable "name" { type = string }
variable "zones" { type = list(string) }
variable "max_size" { type = number }

variable "ignore_capacity" {
  type    = bool
  default = false
}

variable "tags" {
  type    = map(string)
  default = {}
}

locals {
  group_tags = merge(var.tags, { "Name" = var.name })
}

resource "aws_launch_template" "this" {
  name          = var.name
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}

resource "aws_autoscaling_group" "this" {
  count = var.ignore_capacity ? 0 : 1

  name                      = var.name
  availability_zones        = var.zones
  min_size                  = 0
  max_size                  = var.max_size
  wait_for_capacity_timeout = "0"

  launch_template {
    id      = aws_launch_template.this.id
    version = aws_launch_template.this.latest_version
  }

  dynamic "tag" {
    for_each = local.group_tags

    content {
      key                 = tag.key
      value               = tag.value
      propagate_at_launch = true
    }
  }
}

# This reads the same size, but has no instance.
resource "aws_autoscaling_group" "ignoring" {
  count = var.ignore_capacity ? 1 : 0

  name               = var.name
  availability_zones = var.zones
  min_size           = 0
  max_size           = var.max_size

  launch_template {
    id = aws_launch_template.this.id
  }

  lifecycle {
    ignore_changes = [desired_capacity]
  }
}
