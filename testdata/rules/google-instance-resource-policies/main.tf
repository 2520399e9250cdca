# fires: resource_policies
resource "google_compute_instance" "separate" {
  name = "separate"
}

resource "google_compute_resource_policy_attachment" "office_hours" {
  instance = google_compute_instance.separate.name
}

# near miss: the policy is declared inline
resource "google_compute_instance" "inline" {
  resource_policies = [var.policy]
}
