import {
  to = aws_rds_global_cluster.imported
  id = var.id
}

# fires: source_db_cluster_identifier
resource "aws_rds_global_cluster" "imported" {
  source_db_cluster_identifier = var.source_arn
}

# near miss: Terraform created this one
resource "aws_rds_global_cluster" "created" {
  source_db_cluster_identifier = var.source_arn
}
