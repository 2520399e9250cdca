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

# near miss: Terraform computes the value
resource "aws_ssm_parameter" "computed" {
  value = "https://${aws_lb.api.dns_name}"
}

# near miss: the caller gives the value
resource "aws_ssm_parameter" "given" {
  insecure_value = var.endpoint
}
