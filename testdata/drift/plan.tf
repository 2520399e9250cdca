resource "aws_cloudwatch_log_group" "api" {
  name              = "api"
  retention_in_days = 7

  tags = {
    Team = "payments"
  }
}

resource "aws_cloudwatch_log_group" "jobs" {
  name              = "jobs"
  retention_in_days = 14
}

resource "aws_security_group" "web" {
  name = "web"

  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["10.0.0.0/8"]
  }
}
