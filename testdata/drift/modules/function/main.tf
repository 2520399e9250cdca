variable "name" { type = string }

variable "at_edge" {
  type    = bool
  default = false
}

variable "memory_size" {
  type    = number
  default = 128
}

variable "timeout" {
  type    = number
  default = 3
}

variable "log_days" {
  type    = number
  default = null
}

variable "tags" {
  type    = map(string)
  default = {}
}

resource "aws_iam_role" "this" {
  name = var.name

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
}

resource "aws_lambda_function" "this" {
  function_name = var.name
  role          = aws_iam_role.this.arn
  runtime       = "python3.12"
  handler       = "index.handler"
  filename      = "${path.module}/code.zip"
  memory_size   = var.memory_size
  timeout       = var.at_edge ? min(var.timeout, 30) : var.timeout
  tags          = var.tags
}

resource "aws_cloudwatch_log_group" "this" {
  count = var.at_edge ? 0 : 1

  name              = "/aws/lambda/${var.name}"
  retention_in_days = var.log_days
  tags              = var.tags
}
