# fires: rotation[0].next_rotation_time
resource "google_secret_manager_secret" "monthly" {
  rotation {
    next_rotation_time = "2030-01-01T00:00:00Z"
    rotation_period    = "2592000s"
  }
}

# near miss: without a period nothing advances the time
resource "google_secret_manager_secret" "once" {
  rotation {
    next_rotation_time = "2030-01-01T00:00:00Z"
  }
}
