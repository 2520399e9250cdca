# fires: status[0].resources, spec[0].egress_policies
resource "google_access_context_manager_service_perimeter" "separate" {
  title = "separate"
}

resource "google_access_context_manager_service_perimeter_resource" "project" {
  perimeter_name = google_access_context_manager_service_perimeter.separate.name
}

resource "google_access_context_manager_service_perimeter_dry_run_egress_policy" "export" {
  perimeter = google_access_context_manager_service_perimeter.separate.name
}

# near miss: everything is declared inline
resource "google_access_context_manager_service_perimeter" "inline" {
  status {
    resources = ["projects/1234"]
  }
}
