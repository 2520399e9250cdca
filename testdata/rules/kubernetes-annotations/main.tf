# fires: metadata[0].annotations
resource "kubernetes_ingress_v1" "web" {
  metadata {
    name = "web"
  }
}

# near miss: a manifest has no metadata block
resource "kubernetes_manifest" "widget" {
  manifest = var.manifest
}
