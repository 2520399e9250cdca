resource "terraform_data" "overridden" {
  lifecycle {
    ignore_changes = [triggers_replace]
  }
}

resource "terraform_data" "empty_override" {
  lifecycle {
    ignore_changes = []
  }
}
