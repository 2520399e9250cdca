# fires: snapshot_identifier
resource "aws_db_instance" "restored" {
  snapshot_identifier = data.aws_db_snapshot.latest.id
}

# fires: snapshot_id
resource "aws_ebs_volume" "restored" {
  snapshot_id = data.aws_ebs_snapshot.latest.id
}

# near miss: a named snapshot changes only when somebody wants a restore
resource "aws_rds_cluster" "named" {
  snapshot_identifier = "before-migration"
}

# fires: snapshot_identifier
resource "aws_docdb_cluster" "clone" {
  snapshot_identifier = data.aws_db_cluster_snapshot.newest.id
}
