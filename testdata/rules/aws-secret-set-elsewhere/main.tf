# fires: secret_string
resource "aws_secretsmanager_secret_version" "seeded" {
  secret_string = "placeholder"
}

# near miss: a write-only value is never compared
resource "aws_secretsmanager_secret_version" "write_only" {
  secret_string_wo         = var.secret
  secret_string_wo_version = 1
}

# fires: secret_string
resource "aws_secretsmanager_secret_version" "encoded" {
  secret_string = jsonencode({ password = "change me" })
}

# near miss: Terraform computes a part of the value
resource "aws_secretsmanager_secret_version" "computed" {
  secret_string = jsonencode({ password = random_password.db.result })
}
