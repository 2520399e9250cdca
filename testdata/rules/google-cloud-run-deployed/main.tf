# fires: template[0].containers[0].image
resource "google_cloud_run_v2_service" "api" {
  template {
    containers {
      image = "api:1"
    }
  }
}

# fires: template[0].template[0].containers[0].image
resource "google_cloud_run_v2_job" "report" {
  template {
    template {
      containers {
        image = "report:1"
      }
    }
  }
}

# near miss: it declares no container
resource "google_cloud_run_v2_service" "empty" {
  template {
    timeout = "60s"
  }
}

# fires: template[0].spec[0].containers[0].image
resource "google_cloud_run_service" "first_generation" {
  template {
    spec {
      containers {
        image = "api:1"
      }
    }
  }
}
