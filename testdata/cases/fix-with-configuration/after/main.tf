resource "vsphere_virtual_machine" "vm" {
  name = "web"
}

resource "aws_vpc" "plain" {
  lifecycle {
    # A policy stamps it. (tfsteady: finops)
    ignore_changes = [tags["CostCenter"]]
  }
}

resource "aws_vpc" "declares_it" {
  tags = { CostCenter = "1" }
}

resource "aws_vpc" "undecided" {
  tags = var.tags
}

# tfsteady-skip: finops -- billed elsewhere
# More words.
resource "aws_vpc" "skipped" {
}

# tfsteady-skip: all

resource "aws_vpc" "stray_skip" {
  lifecycle {
    # A policy stamps it. (tfsteady: finops)
    ignore_changes = [tags["CostCenter"]]
  }
}
