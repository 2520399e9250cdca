# fires: desired_capacity
resource "aws_autoscaling_group" "nodes" {
  min_size         = 1
  max_size         = 5
  desired_capacity = 2
}

# near miss: its size is fixed
resource "aws_autoscaling_group" "fixed" {
  min_size         = 2
  max_size         = 2
  desired_capacity = 2
}

# near miss: aws-asg-autoscaled-capacity covers it
resource "aws_autoscaling_group" "web" {
  min_size         = 1
  max_size         = 5
  desired_capacity = 2
}

resource "aws_autoscaling_policy" "web" {
  autoscaling_group_name = aws_autoscaling_group.web.name
}
