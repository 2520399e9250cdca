terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 4.0" }
  }
}

# manual: ttl[0].attribute_name
resource "aws_dynamodb_table" "off" {
  ttl {
    attribute_name = "expires"
    enabled        = false
  }
}

# near miss: the TTL is on
resource "aws_dynamodb_table" "on" {
  ttl {
    attribute_name = "expires"
    enabled        = true
  }
}
