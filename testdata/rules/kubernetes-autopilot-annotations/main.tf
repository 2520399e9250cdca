# fires: metadata[0].annotations["autopilot.gke.io/resource-adjustment"], metadata[0].annotations["autopilot.gke.io/warden-version"]
resource "kubernetes_deployment_v1" "api" {
  metadata {
    name = "api"
  }
}

# near miss: a service is no workload
resource "kubernetes_service_v1" "api" {
  metadata {
    name = "api"
  }
}
