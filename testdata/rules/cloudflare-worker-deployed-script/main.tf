# fires: content
resource "cloudflare_workers_script" "api" {
  content = file("stub.js")
}

# fires: content
resource "cloudflare_worker_script" "old_name" {
  content = file("stub.js")
}

# near miss: it holds no code
resource "cloudflare_worker" "api" {
  name = "api"
}
