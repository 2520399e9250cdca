# fires: client, client_version
resource "google_cloud_run_v2_service" "api" {
  name = "api"
}

# near miss: the configuration names the client
resource "google_cloud_run_v2_job" "report" {
  client = "terraform"
}
