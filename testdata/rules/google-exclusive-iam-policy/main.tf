# manual: policy_data
resource "google_project_iam_policy" "shop" {
  project = "shop"
}

resource "google_project_iam_member" "viewer" {
  project = "shop"
  role    = "roles/viewer"
}

# manual: policy_data
resource "google_storage_bucket_iam_policy" "logs" {
  bucket = "logs"
}

resource "google_storage_bucket_iam_binding" "logs" {
  bucket = "logs"
}

# near miss: another project
resource "google_project_iam_policy" "lab" {
  project = "lab"
}

# near miss: the member is turned off
resource "google_project_iam_policy" "ci" {
  project = "ci"
}

resource "google_project_iam_member" "off" {
  count   = 0
  project = "ci"
}
