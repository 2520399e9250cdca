# manual: users
resource "aws_iam_group_membership" "staff" {
  group = "admins"
  users = ["ana"]
}

# manual: users
resource "aws_iam_group_membership" "robots" {
  group = "admins"
  users = ["ci"]
}

# near miss: another group
resource "aws_iam_group_membership" "readers" {
  group = "readers"
  users = ["ana"]
}

# near miss: the two agree
resource "aws_iam_group_membership" "one" {
  group = "auditors"
  users = ["bo"]
}

resource "aws_iam_group_membership" "two" {
  group = "auditors"
  users = ["bo"]
}
