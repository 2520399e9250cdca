# fires: target_size
resource "google_compute_region_instance_group_manager" "batch" {
  target_size = 0
}

# near miss: it sets no size
resource "google_compute_instance_group_manager" "unset" {
  name = "batch"
}

# near miss: google-mig-autoscaled-size covers it
resource "google_compute_instance_group_manager" "web" {
  target_size = 2
}

resource "google_compute_autoscaler" "web" {
  target = google_compute_instance_group_manager.web.id
}
