resource "aws_vpc" "quoted" {
  lifecycle {
    ignore_changes = [tags]
  }
}

resource "aws_vpc" "redundant" {
  lifecycle {
    ignore_changes = [tags]
  }
}

resource "aws_vpc" "ineffective" {
  lifecycle {
    ignore_changes = [tags["Owner"], tags["Team"]]
  }
}

resource "aws_vpc" "unknown" {
  lifecycle {
    ignore_changes = [os_profile]
  }
}

resource "aws_vpc" "everything" {
  lifecycle {
    ignore_changes = all
  }
}

resource "aws_vpc" "shadowed" {
  lifecycle {
    ignore_changes = [tags]
  }
}

resource "aws_db_instance" "secret" {
  lifecycle {
    ignore_changes = [password]
  }
}
