variable "name" { type = string }
variable "cidr" { type = string }
variable "zones" { type = list(string) }
variable "subnets" { type = list(string) }

variable "subnet_names" {
  type    = list(string)
  default = []
}

variable "tags" {
  type    = map(string)
  default = {}
}

variable "vpc_tags" {
  type    = map(string)
  default = {}
}

locals {
  subnet_count = length(var.subnets)
}

resource "aws_vpc" "this" {
  count = var.cidr != "" ? 1 : 0

  cidr_block = var.cidr
  tags       = merge({ "Name" = var.name }, var.tags, var.vpc_tags)
}

resource "aws_subnet" "this" {
  count = local.subnet_count

  vpc_id            = aws_vpc.this[0].id
  cidr_block        = element(var.subnets, count.index)
  availability_zone = element(var.zones, count.index)

  tags = merge(
    { Name = try(var.subnet_names[count.index], format("%s-%s", var.name, element(var.zones, count.index))) },
    var.tags,
  )
}
