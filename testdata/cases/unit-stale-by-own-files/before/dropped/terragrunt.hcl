terraform {
  source = "git::https://example.test/modules.git//app?ref=v1.0.0"
}

generate "tfsteady" {
  path      = "zz_tfsteady_override.tf"
  if_exists = "overwrite_terragrunt"
  contents  = <<-EOT
    # tfsteady-source: git::https://example.test/modules.git//app?ref=v1.0.0 (vxriKGo6)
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
