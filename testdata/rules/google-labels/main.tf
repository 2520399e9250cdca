# fires: labels
resource "google_storage_bucket" "assets" {
  labels = { team = "core" }
}

# near miss: a network has no labels
resource "google_compute_network" "main" {
  name = "main"
}
