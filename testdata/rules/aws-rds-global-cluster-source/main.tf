# fires: global_cluster_identifier
resource "aws_rds_cluster" "source" {
  engine = "aurora-postgresql"
}

resource "aws_rds_global_cluster" "main" {
  source_db_cluster_identifier = aws_rds_cluster.source.arn
}

# near miss: it joins the global cluster by name
resource "aws_rds_cluster" "secondary" {
  global_cluster_identifier = aws_rds_global_cluster.main.id
}
