# fires: metadata["ssh-keys"]
resource "google_compute_instance" "vm" {
  metadata = { role = "web" }
}

# near miss: nobody logs in to a template
resource "google_compute_instance_template" "web" {
  metadata = { role = "web" }
}
