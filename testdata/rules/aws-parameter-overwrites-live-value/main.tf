# manual: overwrite
resource "aws_ssm_parameter" "placeholder" {
  value     = "CHANGEME"
  overwrite = true
  lifecycle {
    ignore_changes = [value]
  }
}

# manual: overwrite
resource "aws_ssm_parameter" "plain_text" {
  insecure_value = "CHANGEME"
  overwrite      = true
  lifecycle {
    ignore_changes = [insecure_value]
  }
}

# manual: overwrite
resource "aws_ssm_parameter" "all_ignored" {
  value     = "CHANGEME"
  overwrite = true
  lifecycle {
    ignore_changes = all
  }
}

# near miss: Terraform owns the value
resource "aws_ssm_parameter" "managed" {
  value     = "8"
  overwrite = true
}

# near miss: the entry is for the argument that is not used
resource "aws_ssm_parameter" "other_argument" {
  insecure_value = "8"
  overwrite      = true
  lifecycle {
    ignore_changes = [value]
  }
}

# near miss: creating it fails if it exists
resource "aws_ssm_parameter" "safe" {
  value = "CHANGEME"
  lifecycle {
    ignore_changes = [value]
  }
}
