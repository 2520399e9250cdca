# fires: value
resource "aws_ssm_parameter" "seeded" {
  type  = "SecureString"
  value = "placeholder"
}

# near miss: a write-only value is never compared
resource "aws_ssm_parameter" "write_only" {
  value_wo         = var.secret
  value_wo_version = 1
}
