terraform {
  source = "git::https://me:hunter2@example.test/modules.git//app?ref=v1.0.0&sshkey=hunter2"
}

generate "tfsteady" {
  path      = "zzz_tfsteady_override.tf"
  if_exists = "overwrite_terragrunt"
  contents  = <<-EOT
    # tfsteady-source: git::https://example.test/modules.git//app?ref=v1.0.0&sshkey=redacted (-cYk5FX7)
    resource "terraform_data" "x" {
      # tfsteady-module-entries: [id]
      lifecycle {
        ignore_changes = [
          id,
          input["$$${k}"],
        ]
      }
    }
  EOT
}

generate "tfsteady_inner" {
  path      = "inner/zz_tfsteady_override.tf"
  if_exists = "overwrite_terragrunt"
  contents  = <<-EOT
    # tfsteady-source: git::https://example.test/modules.git//app?ref=v1.0.0&sshkey=redacted (-cYk5FX7)
    resource "terraform_data" "x" {
      # tfsteady-module-entries: [triggers_replace]
      lifecycle {
        ignore_changes = [
          triggers_replace,
          input["$$${k}"],
        ]
      }
    }
  EOT
}
