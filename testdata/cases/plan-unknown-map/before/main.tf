resource "aws_vpc" "stamped" {
  tags = { At = timestamp(), Name = "a" }
}

resource "aws_vpc" "steady" {
  tags = { At = timestamp() }
}
