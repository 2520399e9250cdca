resource "aws_iam_policy" "boot" {
}

resource "aws_iam_role" "web" {
}

resource "aws_iam_role" "batch" {
}

# manual: roles
resource "aws_iam_policy_attachment" "web" {
  policy_arn = aws_iam_policy.boot.arn
  roles      = [aws_iam_role.web.name]
}

# manual: roles
resource "aws_iam_policy_attachment" "batch" {
  policy_arn = aws_iam_policy.boot.arn
  roles      = [aws_iam_role.batch.name]
}

# manual: roles
resource "aws_iam_policy_attachment" "for_each_role" {
  for_each   = toset(["a", "b"])
  policy_arn = "arn:aws:iam::aws:policy/A"
  roles      = [each.key]
}

# manual: users
resource "aws_iam_policy_attachment" "beside_a_user" {
  policy_arn = "arn:aws:iam::aws:policy/B"
  roles      = ["web"]
}

resource "aws_iam_user_policy_attachment" "b" {
  policy_arn = "arn:aws:iam::aws:policy/B"
  user       = "ci"
}

# near miss: each instance has a policy of its own
resource "aws_iam_policy_attachment" "for_each_policy" {
  for_each   = toset(["C", "D"])
  policy_arn = "arn:aws:iam::aws:policy/${each.key}"
  roles      = [each.key]
}

# near miss: it lists the role of the other attachment
resource "aws_iam_policy_attachment" "lists_all" {
  policy_arn = "arn:aws:iam::aws:policy/E"
  roles      = [aws_iam_role.web.name, aws_iam_role.batch.name]
}

resource "aws_iam_role_policy_attachment" "e" {
  policy_arn = "arn:aws:iam::aws:policy/E"
  role       = aws_iam_role.web.id
}

# near miss: the other one is in another account
resource "aws_iam_policy_attachment" "here" {
  policy_arn = "arn:aws:iam::aws:policy/F"
  roles      = ["web"]
}

resource "aws_iam_role_policy_attachment" "f" {
  provider   = aws.other
  policy_arn = "arn:aws:iam::aws:policy/F"
  role       = "batch"
}

variable "is_web" {
  type = bool
}

# near miss: only one of the two exists
resource "aws_iam_policy_attachment" "either" {
  count      = var.is_web ? 1 : 0
  policy_arn = "arn:aws:iam::aws:policy/G"
  roles      = ["web"]
}

resource "aws_iam_policy_attachment" "or" {
  count      = var.is_web ? 0 : 1
  policy_arn = "arn:aws:iam::aws:policy/G"
  roles      = ["batch"]
}
