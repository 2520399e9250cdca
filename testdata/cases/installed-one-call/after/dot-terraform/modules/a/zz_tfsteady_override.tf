# tfsteady-source: acme/app/null (yRcrUTae)
resource "terraform_data" "x" {
  # tfsteady-module-entries: [triggers_replace]
  lifecycle {
    ignore_changes = [
      triggers_replace,
      input,
    ]
  }
}
