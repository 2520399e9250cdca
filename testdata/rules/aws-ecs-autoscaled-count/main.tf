# fires: desired_count
resource "aws_ecs_service" "scaled" {
  desired_count = 2
}

resource "aws_appautoscaling_target" "scaled" {
  resource_id        = "service/main/${aws_ecs_service.scaled.name}"
  scalable_dimension = "ecs:service:DesiredCount"
  min_capacity       = 1
  max_capacity       = 4
}

# fires: desired_count
resource "aws_ecs_service" "unset" {
  name = "unset"
}

resource "aws_appautoscaling_target" "unset" {
  resource_id        = "service/main/${aws_ecs_service.unset.name}"
  scalable_dimension = "ecs:service:DesiredCount"
  min_capacity       = 1
  max_capacity       = 4
}

# near miss: equal bounds scale nothing
resource "aws_ecs_service" "pinned" {
  desired_count = 2
}

resource "aws_appautoscaling_target" "pinned" {
  resource_id        = "service/main/${aws_ecs_service.pinned.name}"
  scalable_dimension = "ecs:service:DesiredCount"
  min_capacity       = 2
  max_capacity       = 2
}

# near miss: its name only starts like that of a scaled service
resource "aws_ecs_service" "scaled_admin" {
  desired_count = 1
}

# near miss: scaling is suspended
resource "aws_ecs_service" "suspended" {
  desired_count = 2
}

resource "aws_appautoscaling_target" "suspended" {
  resource_id        = "service/main/${aws_ecs_service.suspended.name}"
  scalable_dimension = "ecs:service:DesiredCount"
  min_capacity       = 1
  max_capacity       = 4

  suspended_state {
    dynamic_scaling_in_suspended  = true
    dynamic_scaling_out_suspended = true
  }
}
