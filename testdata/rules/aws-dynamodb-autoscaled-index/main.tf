# fires: global_secondary_index
resource "aws_dynamodb_table" "indexed" {
  global_secondary_index {
    name = "by-date"
  }
}

resource "aws_appautoscaling_target" "index" {
  resource_id        = "table/${aws_dynamodb_table.indexed.name}/index/by-date"
  scalable_dimension = "dynamodb:index:ReadCapacityUnits"
  min_capacity       = 5
  max_capacity       = 50
}

# near miss: only the table is scaled
resource "aws_dynamodb_table" "table" {
  global_secondary_index {
    name = "by-date"
  }
}

resource "aws_appautoscaling_target" "table" {
  resource_id        = "table/${aws_dynamodb_table.table.name}"
  scalable_dimension = "dynamodb:table:ReadCapacityUnits"
  min_capacity       = 5
  max_capacity       = 50
}
