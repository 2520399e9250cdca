# fires: engine_version
resource "aws_db_instance" "postgres" {
  engine         = "postgres"
  engine_version = "16.3"
}

# fires: engine_version
resource "aws_db_instance" "mysql" {
  engine         = "mysql"
  engine_version = "8.0.36"
}

# near miss: a prefix matches every minor version
resource "aws_db_instance" "prefix" {
  engine         = "mysql"
  engine_version = "8.0"
}

# near miss: automatic upgrades are off
resource "aws_db_instance" "pinned" {
  engine                     = "postgres"
  engine_version             = "16.3"
  auto_minor_version_upgrade = false
}
