# fires: private_key
resource "cloudflare_authenticated_origin_pulls_certificate" "imported" {
  private_key = file("key.pem")
}

import {
  to = cloudflare_authenticated_origin_pulls_certificate.imported
  id = "zone/certificate"
}

# near miss: Terraform created it
resource "cloudflare_authenticated_origin_pulls_certificate" "created" {
  private_key = file("key.pem")
}
