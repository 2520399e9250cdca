# fires: final_snapshot_identifier
resource "aws_db_instance" "dated" {
  final_snapshot_identifier = "orders-${formatdate("YYYYMMDDhhmm", timestamp())}"
}

# near miss: the suffix is stored in the state
resource "aws_rds_cluster" "random" {
  final_snapshot_identifier = "orders-${random_id.snapshot.hex}"
}
