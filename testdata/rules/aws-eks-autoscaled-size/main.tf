# fires: scaling_config[0].desired_size
resource "aws_eks_node_group" "elastic" {
  scaling_config {
    min_size     = 1
    max_size     = 6
    desired_size = 2
  }
}

# near miss: equal bounds scale nothing
resource "aws_eks_node_group" "pinned" {
  scaling_config {
    min_size     = 2
    max_size     = 2
    desired_size = 2
  }
}
