# fires: engine_version
resource "aws_elasticache_replication_group" "upgraded" {
  engine_version = "7.0"
}

# near miss: it opts out
resource "aws_elasticache_replication_group" "pinned" {
  engine_version             = "7.0"
  auto_minor_version_upgrade = false
}

# near miss: it accepts any minor version
resource "aws_elasticache_replication_group" "any" {
  engine_version = "6.x"
}

# near miss: version 5 is never upgraded by itself
resource "aws_elasticache_replication_group" "old" {
  engine_version = "5.0.6"
}
