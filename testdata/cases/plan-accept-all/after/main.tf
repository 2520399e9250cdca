resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"

  tags = {
    Name = "main"
  }

  lifecycle {
    # Added outside Terraform. (tfsteady: aws-tags)
    ignore_changes = [tags["CostCenter"], tags["kubernetes.io/cluster/demo"]]
  }
}

resource "aws_security_group" "web" {
  name   = "web"
  vpc_id = aws_vpc.main.id

  ingress {
    from_port   = 443
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = ["10.0.0.0/16"]
  }
}

resource "aws_cloudwatch_log_group" "app" {
  name              = "app"
  retention_in_days = 14
}

resource "aws_ssm_parameter" "token" {
  name  = "/app/token"
  type  = "SecureString"
  value = "placeholder"
}

resource "aws_sns_topic" "alerts" {
  name = "pages"
}

module "queue" {
  source   = "./queue"
  for_each = toset(["eu.jobs", "us.jobs"])

  name = replace(each.key, ".", "-")
}
