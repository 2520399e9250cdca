include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "git::https://example.test/modules.git//app?ref=v1.0.0"
}

generate "tfsteady_2" {
  path      = "zzz_tfsteady_override.tf"
  if_exists = "overwrite_terragrunt"
  contents  = <<-EOT
    # tfsteady-source: git::https://example.test/modules.git//app?ref=v1.0.0 (vxriKGo6)
    resource "terraform_data" "x" {
      # tfsteady-module-entries: [id]
      lifecycle {
        ignore_changes = [
          id,
          input,
        ]
      }
    }
  EOT
}
