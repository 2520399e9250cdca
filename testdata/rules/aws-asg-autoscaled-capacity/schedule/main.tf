# fires: desired_capacity
resource "aws_autoscaling_group" "nightly" {
  min_size         = 2
  max_size         = 2
  desired_capacity = 2
}

resource "aws_autoscaling_schedule" "nightly" {
  autoscaling_group_name = aws_autoscaling_group.nightly.name
  min_size               = 0
  max_size               = 0
  desired_capacity       = 0
}

# near miss: the schedule leaves the capacity alone
resource "aws_autoscaling_group" "headroom" {
  min_size         = 1
  max_size         = 5
  desired_capacity = 2
}

resource "aws_autoscaling_schedule" "headroom" {
  autoscaling_group_name = aws_autoscaling_group.headroom.name
  min_size               = -1
  max_size               = 10
  desired_capacity       = -1
}
