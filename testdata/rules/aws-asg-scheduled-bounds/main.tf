# fires: min_size
resource "aws_autoscaling_group" "nightly" {
  min_size = 2
  max_size = 5
}

resource "aws_autoscaling_schedule" "nightly" {
  autoscaling_group_name = aws_autoscaling_group.nightly.name
  min_size               = 0
  max_size               = -1
  desired_capacity       = 0
}

# near miss: the schedule leaves both bounds alone
resource "aws_autoscaling_group" "peak" {
  min_size = 1
  max_size = 5
}

resource "aws_autoscaling_schedule" "peak" {
  autoscaling_group_name = aws_autoscaling_group.peak.name
  min_size               = -1
  max_size               = -1
  desired_capacity       = 4
}
