# fires: billing_account
resource "google_project" "separate" {
  project_id = "separate"
}

resource "google_billing_project_info" "separate" {
  project         = google_project.separate.project_id
  billing_account = var.billing_account
}

# near miss: the account is declared inline
resource "google_project" "inline" {
  billing_account = var.billing_account
}
