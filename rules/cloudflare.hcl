# Cloudflare.

rule "cloudflare-worker-deployed-script" {
  level     = "opt-in"
  resources = ["cloudflare_worker_script", "cloudflare_workers_script"]
  when      = set(content)
  ignore    = [content]

  reason   = "Wrangler deploys the Worker's code."
  cause    = "Terraform creates the Worker, and Wrangler uploads each release. The plan puts the configured script back."
  cost     = "Editing content no longer deploys anything."
  cure     = "In version 5, manage the Worker with cloudflare_worker, which holds no code."
  versions = "cloudflare 4 and 5"
  sources  = ["https://github.com/cloudflare/terraform-provider-cloudflare/issues/3127"]
}

rule "cloudflare-dynamic-dns" {
  level     = "opt-in"
  resources = ["cloudflare_dns_record", "cloudflare_record"]

  # An address that Terraform computes is meant to be applied.
  when   = contains(["A", "AAAA"], type) && constant(content)
  ignore = [content]

  reason   = "A dynamic DNS client sets the address."
  cause    = "A dynamic DNS client keeps the record pointed at a changing address. The plan puts the configured one back."
  cost     = "Editing the address has no effect, and a record that is pointed somewhere else goes unnoticed."
  cure     = "Let the client own one record outside Terraform, and point CNAME records at it."
  versions = "cloudflare 4 and 5"
  sources  = ["https://github.com/h3mmy/bloopySphere/issues/2473"]
}

rule "cloudflare-imported-private-key" {
  level = "sensitive"
  resources = [
    "cloudflare_authenticated_origin_pulls_certificate",
    "cloudflare_authenticated_origin_pulls_hostname_certificate",
  ]
  when   = imported()
  ignore = [if_set(private_key)]

  reason   = "Cloudflare never returns the key to an import."
  cause    = "An import leaves the private key empty in the state, so the configured one looks new in the first plan."
  cost     = "A new key in the configuration is not uploaded."
  cure     = "Keep the entry only until the import plans cleanly. Then remove it and apply, which stores the key."
  versions = "cloudflare 5"
  sources  = ["https://github.com/cloudflare/terraform-provider-cloudflare/blob/v5.22.0/docs/guides/version-5-upgrade.md"]
}
