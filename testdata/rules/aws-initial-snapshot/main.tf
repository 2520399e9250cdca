# fires: snapshot_identifier
resource "aws_rds_cluster" "given" {
  snapshot_identifier = var.snapshot
}

# fires: snapshot_identifier
resource "aws_db_instance" "copied" {
  snapshot_identifier = aws_db_snapshot_copy.main.db_snapshot_arn
}

# fires: snapshot_id
resource "aws_ebs_volume" "given" {
  snapshot_id = var.snapshot
}

# near miss: the name is written out
resource "aws_rds_cluster" "named" {
  snapshot_identifier = "before-the-move"
}

# near miss: aws-restored-from-snapshot covers it
resource "aws_rds_cluster" "looked_up" {
  snapshot_identifier = data.aws_db_cluster_snapshot.newest.id
}

# near miss: it starts empty
resource "aws_rds_cluster" "empty" {
  engine = "aurora-mysql"
}
