# manual: managed_policy_arns
resource "aws_iam_role" "managed" {
  managed_policy_arns = ["arn:aws:iam::aws:policy/A"]
}

resource "aws_iam_role_policy_attachment" "b" {
  role       = aws_iam_role.managed.name
  policy_arn = "arn:aws:iam::aws:policy/B"
}

# manual: inline_policy
resource "aws_iam_role" "inline" {
  inline_policy {
    name = "a"
  }
}

resource "aws_iam_role_policy" "b" {
  role = aws_iam_role.inline.id
}

# near miss: an attachment is no inline policy
resource "aws_iam_role" "mixed" {
  inline_policy {
    name = "a"
  }
}

resource "aws_iam_role_policy_attachment" "c" {
  role = aws_iam_role.mixed.name
}

# near miss: only separate resources
resource "aws_iam_role" "plain" {
}

resource "aws_iam_role_policy" "c" {
  role = aws_iam_role.plain.id
}
