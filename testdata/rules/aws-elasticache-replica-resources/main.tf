# fires: num_cache_clusters
resource "aws_elasticache_replication_group" "extended" {
  num_cache_clusters = 2
}

resource "aws_elasticache_cluster" "replica" {
  replication_group_id = aws_elasticache_replication_group.extended.id
}

# near miss: nothing adds replicas
resource "aws_elasticache_replication_group" "alone" {
  num_cache_clusters = 2
}
