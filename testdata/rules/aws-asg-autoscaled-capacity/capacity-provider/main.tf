# fires: desired_capacity
resource "aws_autoscaling_group" "managed" {
  min_size         = 1
  max_size         = 5
  desired_capacity = 2
}

resource "aws_ecs_capacity_provider" "managed" {
  auto_scaling_group_provider {
    auto_scaling_group_arn = aws_autoscaling_group.managed.arn

    managed_scaling {
      status = "ENABLED"
    }
  }
}

# near miss: a capacity provider without managed_scaling scales nothing
resource "aws_autoscaling_group" "unmanaged" {
  min_size         = 1
  max_size         = 5
  desired_capacity = 2
}

resource "aws_ecs_capacity_provider" "unmanaged" {
  auto_scaling_group_provider {
    auto_scaling_group_arn = aws_autoscaling_group.unmanaged.arn
  }
}
