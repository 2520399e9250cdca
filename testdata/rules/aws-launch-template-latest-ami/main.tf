# fires: image_id
resource "aws_launch_template" "looked_up" {
  image_id = data.aws_ami.newest.id
}

# fires: image_id
resource "aws_launch_configuration" "parameter" {
  image_id = jsondecode(data.aws_ssm_parameter.ecs.value)["image_id"]
}

# near miss: the AMI is pinned
resource "aws_launch_template" "pinned" {
  image_id = "ami-0123456789abcdef0"
}
