resource "vsphere_virtual_machine" "vm" {
  name = "web"
}

provider "aws" {
  default_tags {
    tags = { At = timestamp() }
  }
}

resource "aws_vpc" "x" {
}
