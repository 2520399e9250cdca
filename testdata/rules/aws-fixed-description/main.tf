# fires: description
resource "aws_security_group" "web" {
  description = "Web servers"
}

# fires: description
resource "aws_iam_policy" "read" {
  description = "Reads the reports"
}

# near miss: a role's description can be updated
resource "aws_iam_role" "web" {
  description = "Web servers"
}
