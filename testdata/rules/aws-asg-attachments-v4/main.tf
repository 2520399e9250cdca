# fires: target_group_arns
resource "aws_autoscaling_group" "web" {
  name = "web"
}

resource "aws_autoscaling_attachment" "web" {
  autoscaling_group_name = aws_autoscaling_group.web.id
  lb_target_group_arn    = aws_lb_target_group.web.arn
}

# near miss: nothing is attached
resource "aws_autoscaling_group" "batch" {
  name = "batch"
}
