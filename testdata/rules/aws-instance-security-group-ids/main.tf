provider "aws" {}

resource "aws_security_group" "web" {
  name = "web"
}

data "aws_security_group" "shared" {
  name = "shared"
}

variable "groups" {}

# manual: security_groups
resource "aws_instance" "by_reference" {
  security_groups = [aws_security_group.web.id]
}

# manual: security_groups
resource "aws_instance" "by_data_source" {
  security_groups = [data.aws_security_group.shared.id]
}

# manual: security_groups
resource "aws_instance" "by_literal" {
  security_groups = ["sg-0123456789abcdef0"]
}

# near miss: names work in the default VPC
resource "aws_instance" "by_name" {
  security_groups = [aws_security_group.web.name, "default"]
}

# near miss: the right argument
resource "aws_instance" "in_vpc" {
  vpc_security_group_ids = [aws_security_group.web.id]
}

# near miss: these may be names
resource "aws_instance" "unknown" {
  security_groups = var.groups
}

# near miss: it no longer changes
resource "aws_instance" "ignored" {
  security_groups = [aws_security_group.web.id]
  lifecycle {
    ignore_changes = [security_groups]
  }
}

module "server" {
  source = "./server"
  groups = [aws_security_group.web.id]
}
