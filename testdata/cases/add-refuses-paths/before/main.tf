resource "aws_autoscaling_group" "x" {
}
