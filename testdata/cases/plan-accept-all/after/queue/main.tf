variable "name" {
  type = string
}

resource "aws_cloudwatch_log_group" "this" {
  name              = var.name
  retention_in_days = 30

  lifecycle {
    # Changed outside Terraform. (tfsteady: outside-change)
    ignore_changes = [retention_in_days]
  }
}
