# fires: capacity_provider_strategy
resource "aws_ecs_service" "inherits" {
  name = "api"
}

# near miss: it names a launch type
resource "aws_ecs_service" "fargate" {
  launch_type = "FARGATE"
}

# near miss: it has a strategy of its own
resource "aws_ecs_service" "own" {
  capacity_provider_strategy {
    capacity_provider = "FARGATE_SPOT"
  }
}
