terraform {
  required_providers {
    google = {
      source  = "hashicorp/google"
      version = "~> 5.0"
    }
  }
}

# fires: resource_labels["asmv"]
resource "google_container_cluster" "meshed" {
  resource_labels = {
    team = "platform"
  }
}

# near miss: it sets the label itself
resource "google_container_cluster" "declared" {
  resource_labels = {
    asmv = "1-20"
  }
}
