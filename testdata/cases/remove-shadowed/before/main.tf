resource "terraform_data" "both" {
  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "would_uncover" {
  lifecycle {
    ignore_changes = [id]
  }
}
