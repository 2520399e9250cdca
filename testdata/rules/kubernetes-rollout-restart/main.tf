# fires: spec[0].template[0].metadata[0].annotations["kubectl.kubernetes.io/restartedAt"]
resource "kubernetes_deployment_v1" "web" {
  spec {
    template {
      metadata {
        labels = { app = "web" }
      }
    }
  }
}

# near miss: the configuration restarts the pods through this annotation
resource "kubernetes_deployment_v1" "restarted" {
  spec {
    template {
      metadata {
        annotations = { "kubectl.kubernetes.io/restartedAt" = var.restarted_at }
      }
    }
  }
}
