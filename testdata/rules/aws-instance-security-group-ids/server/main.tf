variable "groups" {
  type = list(string)
}

# manual: security_groups
resource "aws_instance" "from_caller" {
  security_groups = var.groups
}
