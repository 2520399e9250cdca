# fires: metadata[0].labels
resource "kubernetes_namespace_v1" "apps" {
  metadata {
    name = "apps"
  }
}

# near miss: a manifest has no metadata block
resource "kubernetes_manifest" "widget" {
  manifest = var.manifest
}
