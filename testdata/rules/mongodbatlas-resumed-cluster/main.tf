# fires: paused
resource "mongodbatlas_advanced_cluster" "paused" {
  paused = true
}

# near miss: it is running
resource "mongodbatlas_advanced_cluster" "running" {
  paused = false
}
