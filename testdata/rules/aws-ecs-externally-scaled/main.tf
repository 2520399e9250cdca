# fires: desired_count
resource "aws_ecs_service" "worker" {
  desired_count = 1
}

# near miss: a daemon runs one task on each instance
resource "aws_ecs_service" "agent" {
  scheduling_strategy = "DAEMON"
}

# near miss: aws-ecs-autoscaled-count covers it
resource "aws_ecs_service" "api" {
  desired_count = 2
}

resource "aws_appautoscaling_target" "api" {
  resource_id = "service/main/${aws_ecs_service.api.name}"
}
