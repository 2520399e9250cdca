resource "aws_cloudwatch_log_group" "tagged" {
  name = "tagged"
}

resource "aws_cloudwatch_log_group" "deleted" {
  name = "deleted"
}

resource "aws_dynamodb_table" "orders" {
  name                        = "orders"
  billing_mode                = "PAY_PER_REQUEST"
  hash_key                    = "id"
  deletion_protection_enabled = true

  attribute {
    name = "id"
    type = "S"
  }
}

# The provider evens out the spelling of an IAM policy by itself, and not that of a policy that it only stores.
resource "aws_iam_role" "policy" {
  name               = "policy"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
  description        = jsonencode({ Action = ["s3:GetObject", "s3:ListBucket"], Effect = "Allow" })
}
