# fires: access_config[0].bootstrap_cluster_creator_admin_permissions, bootstrap_self_managed_addons
resource "aws_eks_cluster" "both" {
  bootstrap_self_managed_addons = false
  access_config {
    bootstrap_cluster_creator_admin_permissions = false
  }
}

# near miss: it sets neither
resource "aws_eks_cluster" "neither" {
  access_config {
    authentication_mode = "API"
  }
}
