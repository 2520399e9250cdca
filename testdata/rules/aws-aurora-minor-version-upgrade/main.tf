# fires: engine_version
resource "aws_rds_cluster" "upgraded" {
  engine_version = "16.6"
}

# fires: engine_version
resource "aws_rds_cluster_instance" "repeated" {
  cluster_identifier = aws_rds_cluster.upgraded.id
  engine_version     = "16.6"
}

# near miss: it names only the major version
resource "aws_rds_cluster" "major" {
  engine_version = "16"
}

# near miss: it names no version
resource "aws_rds_cluster" "unset" {
  engine = "aurora-mysql"
}

# near miss: its instance opts out
resource "aws_rds_cluster" "pinned" {
  engine_version = "8.0.mysql_aurora.3.05.2"
}

# near miss: it opts out
resource "aws_rds_cluster_instance" "pinned" {
  cluster_identifier         = aws_rds_cluster.pinned.id
  engine_version             = "8.0.mysql_aurora.3.05.2"
  auto_minor_version_upgrade = false
}
