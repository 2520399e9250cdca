# fires: scale
resource "aws_ecs_task_set" "blue" {
  scale {
    value = 50
  }
}

# near miss: it sets no scale
resource "aws_ecs_task_set" "green" {
  launch_type = "FARGATE"
}
