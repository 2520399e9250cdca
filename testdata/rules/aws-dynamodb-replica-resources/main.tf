# fires: replica
resource "aws_dynamodb_table" "separate" {
  name = "orders"
}

resource "aws_dynamodb_table_replica" "east" {
  global_table_arn = aws_dynamodb_table.separate.arn
}

# near miss: its replicas are declared inline
resource "aws_dynamodb_table" "inline" {
  replica {
    region_name = "us-east-2"
  }
}
