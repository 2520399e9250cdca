# fires: read_capacity
resource "aws_dynamodb_table" "reads" {
  read_capacity  = 5
  write_capacity = 5
}

resource "aws_appautoscaling_target" "reads" {
  resource_id        = "table/${aws_dynamodb_table.reads.name}"
  scalable_dimension = "dynamodb:table:ReadCapacityUnits"
  min_capacity       = 5
  max_capacity       = 50
}

# near miss: only an index is scaled
resource "aws_dynamodb_table" "indexed" {
  read_capacity  = 5
  write_capacity = 5
}

resource "aws_appautoscaling_target" "index" {
  resource_id        = "table/${aws_dynamodb_table.indexed.name}/index/by-date"
  scalable_dimension = "dynamodb:index:WriteCapacityUnits"
  min_capacity       = 5
  max_capacity       = 50
}
