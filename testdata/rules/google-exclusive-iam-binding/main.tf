resource "google_service_account" "web" {
}

resource "google_service_account" "batch" {
}

# manual: members
resource "google_project_iam_binding" "viewers" {
  project = "shop"
  role    = "roles/viewer"
  members = ["group:staff@example.com"]
}

resource "google_project_iam_member" "viewer" {
  for_each = toset(["viewer", "browser"])
  project  = "shop"
  role     = "roles/${each.key}"
  member   = "user:ana@example.com"
}

# manual: members
resource "google_storage_bucket_iam_binding" "web" {
  bucket  = "logs"
  role    = "roles/storage.admin"
  members = ["serviceAccount:${google_service_account.web.email}"]
}

# manual: members
resource "google_storage_bucket_iam_binding" "batch" {
  bucket  = "logs"
  role    = "roles/storage.admin"
  members = ["serviceAccount:${google_service_account.batch.email}"]
}

# near miss: it lists that member
resource "google_project_iam_binding" "browsers" {
  project = "shop"
  role    = "roles/browser"
  members = ["user:Ana@example.com", "group:staff@example.com"]
}

# near miss: another project
resource "google_project_iam_binding" "elsewhere" {
  project = "lab"
  role    = "roles/viewer"
  members = ["group:lab@example.com"]
}

# near miss: a condition makes it another binding
resource "google_project_iam_binding" "at_night" {
  project = "shop"
  role    = "roles/viewer"
  members = ["group:night@example.com"]
  condition {
    title      = "night"
    expression = "request.time.getHours() < 6"
  }
}
