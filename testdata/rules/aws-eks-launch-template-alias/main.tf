resource "aws_launch_template" "nodes" {
}

# manual: launch_template[0].version
resource "aws_eks_node_group" "latest" {
  launch_template {
    version = "$Latest"
  }
}

# manual: launch_template[0].version
resource "aws_eks_node_group" "default" {
  launch_template {
    version = "$Default"
  }
}

# near miss: a number
resource "aws_eks_node_group" "numbered" {
  launch_template {
    version = aws_launch_template.nodes.latest_version
  }
}

# near miss: Auto Scaling keeps the alias
resource "aws_autoscaling_group" "nodes" {
  launch_template {
    version = "$Latest"
  }
}
