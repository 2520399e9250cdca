resource "aws_ecs_service" "api" {
  launch_type   = "FARGATE"
  name          = "api"
  cluster       = "main"
  desired_count = 2
}

resource "aws_appautoscaling_target" "api" {
  service_namespace  = "ecs"
  scalable_dimension = "ecs:service:DesiredCount"
  resource_id        = "service/main/${aws_ecs_service.api.name}"
  min_capacity       = 2
  max_capacity       = 10
}
