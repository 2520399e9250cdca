# fires: metadata[0].annotations["cloud.google.com/neg-status"], metadata[0].annotations["cloud.google.com/neg"]
resource "kubernetes_service_v1" "plain" {
  metadata {
    name = "web"
  }
}

# fires: metadata[0].annotations["cloud.google.com/neg-status"]
resource "kubernetes_service_v1" "declared" {
  metadata {
    annotations = { "cloud.google.com/neg" = jsonencode({ ingress = true }) }
  }
}

# near miss: not a service
resource "kubernetes_ingress_v1" "web" {
  metadata {
    name = "web"
  }
}
