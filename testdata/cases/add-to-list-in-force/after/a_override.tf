resource "terraform_data" "overridden" {
  lifecycle {
    ignore_changes = [triggers_replace, input]
  }
}

resource "terraform_data" "empty_override" {
  lifecycle {
    ignore_changes = []
  }
}
