resource "aws_vpc" "stamped" {
  tags = { At = timestamp(), Name = "a" }

  lifecycle {
    # timestamp() gives a new value in every plan. (tfsteady: timestamp-tags)
    ignore_changes = [tags["At"]]
  }
}

resource "aws_vpc" "steady" {
  tags = { At = timestamp() }
}
