# fires: metadata[0].annotations["client.knative.dev/user-image"], metadata[0].annotations["run.googleapis.com/client-name"], metadata[0].annotations["run.googleapis.com/client-version"]
resource "google_cloud_run_service" "api" {
  name = "api"
}

# near miss: the v2 resource has fields for the client
resource "google_cloud_run_v2_service" "api" {
  name = "api"
}
