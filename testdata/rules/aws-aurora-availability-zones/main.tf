# fires: availability_zones
resource "aws_rds_cluster" "two_zones" {
  availability_zones = ["eu-west-1a", "eu-west-1b"]
}

# near miss: RDS chooses the zones
resource "aws_rds_cluster" "unset" {
  engine = "aurora-postgresql"
}
