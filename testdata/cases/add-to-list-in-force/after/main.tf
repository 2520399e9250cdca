resource "terraform_data" "overridden" {
  lifecycle {
    ignore_changes = [id]
  }
}

resource "terraform_data" "empty_override" {
  lifecycle {
    ignore_changes = [id, input]
  }
}

resource "terraform_data" "ignored_by_git" {
  input = 1
}
