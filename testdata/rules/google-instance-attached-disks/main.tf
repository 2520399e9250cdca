# fires: attached_disk
resource "google_compute_instance" "separate" {
  name = "separate"
}

resource "google_compute_attached_disk" "separate" {
  instance = google_compute_instance.separate.id
}

# near miss: edits to its inline disk would be hidden
resource "google_compute_instance" "mixed" {
  attached_disk {
    source = var.disk
  }
}

resource "google_compute_attached_disk" "mixed" {
  instance = google_compute_instance.mixed.id
}
