terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

# near miss: this version has no such diff
resource "aws_dynamodb_table" "off" {
  ttl {
    attribute_name = "expires"
    enabled        = false
  }
}
