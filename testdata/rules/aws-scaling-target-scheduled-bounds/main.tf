# fires: min_capacity
resource "aws_appautoscaling_target" "nightly" {
  min_capacity = 2
  max_capacity = 8
}

resource "aws_appautoscaling_scheduled_action" "night" {
  resource_id = aws_appautoscaling_target.nightly.resource_id
  scalable_target_action {
    min_capacity = 0
  }
}

# near miss: it has no schedule
resource "aws_appautoscaling_target" "steady" {
  min_capacity = 2
  max_capacity = 8
}
