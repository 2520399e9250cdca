terraform {
  source = "git::https://example.test/modules.git//app?ref=v2.0.0"
}

generate "tfsteady" {
  path      = "zz_tfsteady_override.tf"
  if_exists = "overwrite_terragrunt"
  contents  = <<-EOT
    # tfsteady-source: git::https://example.test/modules.git//app?ref=v2.0.0 (9NE_WzJH)
    resource "terraform_data" "x" {
      # tfsteady-module-entries: [id]
      lifecycle {
        ignore_changes = [
          input,
          # The module's own. (tfsteady)
          id,
        ]
      }
    }

    resource "terraform_data" "new_name" {
      # tfsteady-module-entries: []
      lifecycle {
        ignore_changes = [
          input,
        ]
      }
    }
  EOT
}
