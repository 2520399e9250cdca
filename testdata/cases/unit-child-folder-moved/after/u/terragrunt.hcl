terraform {
  source = "git::https://example.test/modules.git//app?ref=v2.0.0"
}

generate "tfsteady_m" {
  # Removes tfsteady's old override from Terragrunt's caches. Delete this block once none holds it.
  path        = "old/zz_tfsteady_override.tf"
  if_exists   = "overwrite_terragrunt"
  if_disabled = "remove_terragrunt"
  disable     = true
  contents    = ""
}

generate "tfsteady_m_2" {
  path      = "new/zz_tfsteady_override.tf"
  if_exists = "overwrite_terragrunt"
  contents  = <<-EOT
    # tfsteady-source: git::https://example.test/modules.git//app?ref=v2.0.0 (9NE_WzJH)
    resource "terraform_data" "x" {
      # tfsteady-module-entries: [triggers_replace]
      lifecycle {
        ignore_changes = [
          triggers_replace,
          input,
        ]
      }
    }
  EOT
}
