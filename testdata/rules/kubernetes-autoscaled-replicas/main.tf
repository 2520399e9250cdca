# fires: spec[0].replicas
resource "kubernetes_deployment_v1" "scaled" {
  spec {
    replicas = 2
  }
}

resource "kubernetes_horizontal_pod_autoscaler_v2" "scaled" {
  spec {
    max_replicas = 8

    scale_target_ref {
      name = kubernetes_deployment_v1.scaled.metadata[0].name
    }
  }
}

# near miss: the maximum equals the default minimum
resource "kubernetes_deployment_v1" "pinned" {
  spec {
    replicas = 1
  }
}

resource "kubernetes_horizontal_pod_autoscaler_v2" "pinned" {
  spec {
    max_replicas = 1

    scale_target_ref {
      name = kubernetes_deployment_v1.pinned.metadata[0].name
    }
  }
}

# near miss: replicas is unset, so any count is accepted
resource "kubernetes_stateful_set_v1" "unset" {
  spec {
    service_name = "queue"
  }
}

resource "kubernetes_horizontal_pod_autoscaler_v1" "unset" {
  spec {
    min_replicas = 2
    max_replicas = 8

    scale_target_ref {
      name = kubernetes_stateful_set_v1.unset.metadata[0].name
    }
  }
}
