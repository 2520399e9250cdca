# fires: target_size
resource "google_compute_region_instance_group_manager" "scaled" {
  target_size = 2
}

resource "google_compute_region_autoscaler" "scaled" {
  target = google_compute_region_instance_group_manager.scaled.id

  autoscaling_policy {
    min_replicas = 1
    max_replicas = 5
  }
}

# near miss: the autoscaler is off
resource "google_compute_instance_group_manager" "paused" {
  target_size = 2
}

resource "google_compute_autoscaler" "paused" {
  target = google_compute_instance_group_manager.paused.id

  autoscaling_policy {
    mode         = "OFF"
    min_replicas = 1
    max_replicas = 5
  }
}

# near miss: equal bounds scale nothing
resource "google_compute_instance_group_manager" "pinned" {
  target_size = 2
}

resource "google_compute_autoscaler" "pinned" {
  target = google_compute_instance_group_manager.pinned.id

  autoscaling_policy {
    min_replicas = 2
    max_replicas = 2
  }
}
