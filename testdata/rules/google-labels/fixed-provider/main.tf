terraform {
  required_providers {
    google = {
      source  = "hashicorp/google"
      version = ">= 5.0.0"
    }
  }
}

# near miss: this provider leaves foreign labels alone
resource "google_storage_bucket" "assets" {
  labels = { team = "core" }
}
