terraform {
  required_providers {
    google = {
      source  = "hashicorp/google"
      version = "~> 6.0"
    }
  }
}

# fires: settings[0].disk_size
resource "google_sql_database_instance" "growing" {
  settings {
    disk_size = 20
  }
}

# near miss: the disk does not grow
resource "google_sql_database_instance" "fixed" {
  settings {
    disk_size       = 20
    disk_autoresize = false
  }
}
