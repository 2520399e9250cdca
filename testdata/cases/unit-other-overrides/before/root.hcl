generate "tfsteady" {
  path      = "zz_tfsteady_override.tf"
  if_exists = "overwrite"
  contents  = <<EOF
resource "terraform_data" "x" {
  lifecycle {
    ignore_changes = [id]
  }
}
EOF
}
