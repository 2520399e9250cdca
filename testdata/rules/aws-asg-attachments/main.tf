# fires: target_group_arns
resource "aws_autoscaling_group" "mixed" {
  target_group_arns = [var.public_group]
}

resource "aws_autoscaling_attachment" "mixed" {
  autoscaling_group_name = aws_autoscaling_group.mixed.name
  lb_target_group_arn    = var.internal_group
}

# near miss: an unset list accepts any attachment
resource "aws_autoscaling_group" "separate" {
  max_size = 2
}

resource "aws_autoscaling_attachment" "separate" {
  autoscaling_group_name = aws_autoscaling_group.separate.name
  lb_target_group_arn    = var.internal_group
}
