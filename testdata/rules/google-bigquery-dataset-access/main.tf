# fires: access
resource "google_bigquery_dataset" "mixed" {
  access {
    role = "OWNER"
  }
}

resource "google_bigquery_dataset_access" "mixed" {
  dataset_id = google_bigquery_dataset.mixed.dataset_id
}

# near miss: without access blocks the dataset accepts any grant
resource "google_bigquery_dataset" "separate" {
  dataset_id = "separate"
}

resource "google_bigquery_dataset_access" "separate" {
  dataset_id = google_bigquery_dataset.separate.dataset_id
}
