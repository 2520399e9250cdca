# fires: metadata_startup_script
resource "google_compute_instance" "replacing" {
  metadata_startup_script = file("boot.sh")
}

# near miss: the metadata key is updated in place
resource "google_compute_instance" "updating" {
  metadata = {
    startup-script = file("boot.sh")
  }
}
