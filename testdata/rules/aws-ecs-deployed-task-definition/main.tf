# fires: task_definition
resource "aws_ecs_service" "rolling" {
  task_definition = aws_ecs_task_definition.api.arn
}

# near miss: task sets hold the revision
resource "aws_ecs_service" "external" {
  deployment_controller {
    type = "EXTERNAL"
  }
}
