# fires: global_cluster_identifier
resource "aws_rds_cluster" "regional" {
  engine = "aurora-postgresql"
}

# near miss: only Aurora has global clusters
resource "aws_rds_cluster" "multi_az" {
  engine = "postgres"
}

# near miss: aws-rds-global-cluster-source covers it
resource "aws_rds_cluster" "source" {
  engine = "aurora-mysql"
}

resource "aws_rds_global_cluster" "main" {
  source_db_cluster_identifier = aws_rds_cluster.source.arn
}
