# fires: boot_disk[0].initialize_params[0].image
resource "google_compute_instance" "looked_up" {
  boot_disk {
    initialize_params {
      image = data.google_compute_image.debian.self_link
    }
  }
}

# near miss: the provider matches a family to any of its images
resource "google_compute_instance" "family" {
  boot_disk {
    initialize_params {
      image = "debian-cloud/debian-12"
    }
  }
}
