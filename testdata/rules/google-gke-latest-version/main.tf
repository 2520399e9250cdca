# fires: min_master_version
resource "google_container_cluster" "looked_up" {
  min_master_version = data.google_container_engine_versions.all.latest_master_version
}

# near miss: the version is written out
resource "google_container_cluster" "pinned" {
  min_master_version = "1.31"
}
