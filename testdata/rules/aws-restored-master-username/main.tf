# fires: master_username
resource "aws_rds_cluster" "restored" {
  snapshot_identifier = "before-the-move"
  master_username     = "admin"
}

# near miss: it starts empty
resource "aws_rds_cluster" "empty" {
  master_username = "admin"
}
