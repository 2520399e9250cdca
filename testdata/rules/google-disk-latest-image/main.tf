# fires: image
resource "google_compute_disk" "looked_up" {
  image = data.google_compute_image.newest.self_link
}

# fires: disk[0].source_image
resource "google_compute_region_instance_template" "looked_up" {
  disk {
    source_image = data.google_compute_image.newest.self_link
  }
}

# near miss: it names the family
resource "google_compute_disk" "family" {
  image = "debian-cloud/debian-12"
}
