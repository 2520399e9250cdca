# fires: version
resource "helm_release" "pinned" {
  chart   = "flux2"
  version = "2.14.0"
}

# near miss: it names no version
resource "helm_release" "local" {
  chart = "./charts/api"
}
