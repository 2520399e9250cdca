resource "terraform_data" "x" {
  lifecycle {
    ignore_changes = [triggers_replace, input]
  }
}
