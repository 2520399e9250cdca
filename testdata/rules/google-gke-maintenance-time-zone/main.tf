# manual: maintenance_policy[0].recurring_window
resource "google_container_cluster" "window" {
  maintenance_policy {
    recurring_window {
      start_time = "2025-01-04T02:00:00+02:00"
      end_time   = "2025-01-04T08:00:00+02:00"
    }
  }
}

# manual: maintenance_policy[0].maintenance_exclusion
resource "google_container_cluster" "exclusion" {
  maintenance_policy {
    maintenance_exclusion {
      start_time = "2025-01-04T02:00:00-05:00"
      end_time   = "2025-01-04T08:00:00-05:00"
    }
  }
}

# near miss: UTC
resource "google_container_cluster" "utc" {
  maintenance_policy {
    recurring_window {
      start_time = "2025-01-04T02:00:00Z"
      end_time   = "2025-01-04T08:00:00Z"
    }
  }
}
