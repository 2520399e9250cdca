# fires: load_balancer, task_definition
resource "aws_ecs_service" "blue_green" {
  task_definition = aws_ecs_task_definition.api.arn

  deployment_controller {
    type = "CODE_DEPLOY"
  }

  load_balancer {
    target_group_arn = aws_lb_target_group.blue.arn
  }
}

# near miss: ECS rolls out what Terraform sets
resource "aws_ecs_service" "rolling" {
  task_definition = aws_ecs_task_definition.api.arn

  deployment_controller {
    type = "ECS"
  }
}
