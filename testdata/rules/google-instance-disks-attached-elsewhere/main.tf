# fires: attached_disk
resource "google_compute_instance" "node" {
  name = "node"
}

# near miss: it declares its disks
resource "google_compute_instance" "declared" {
  attached_disk {
    source = google_compute_disk.data.id
  }
}

# near miss: google-instance-attached-disks covers it
resource "google_compute_instance" "database" {
  name = "database"
}

resource "google_compute_attached_disk" "data" {
  instance = google_compute_instance.database.id
}
