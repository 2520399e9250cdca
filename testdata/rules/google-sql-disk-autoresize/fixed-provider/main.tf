terraform {
  required_providers {
    google = {
      source  = "hashicorp/google"
      version = ">= 7.4.0"
    }
  }
}

# near miss: this provider accepts a disk that has grown
resource "google_sql_database_instance" "growing" {
  settings {
    disk_size = 20
  }
}
