# fires: replication_source_identifier
resource "aws_rds_cluster" "secondary" {
  global_cluster_identifier = aws_rds_global_cluster.main.id
}

# near miss: only the primary has a master user
resource "aws_rds_cluster" "primary" {
  global_cluster_identifier = aws_rds_global_cluster.main.id
  master_username           = "admin"
}

# near miss: a read replica names its source
resource "aws_rds_cluster" "replica" {
  replication_source_identifier = aws_rds_cluster.primary.arn
}
