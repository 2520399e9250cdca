terraform {
  source = "git::https://example.test/modules.git//app?ref=v1.0.0"
}

generate "mine" {
  path      = "mine_override.tf"
  if_exists = "overwrite"
  contents  = <<EOF
resource "terraform_data" "x" {
  input = "${local.unknown}"
  lifecycle {
    ignore_changes = [triggers_replace, input]
  }
}
EOF
}
