resource "aws_cloudwatch_log_group" "both" {
  retention_in_days = 14
}

resource "aws_cloudwatch_log_group" "mixed" {
  count             = 2
  retention_in_days = var.days[count.index]
}
