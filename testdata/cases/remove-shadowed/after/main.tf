resource "terraform_data" "both" {
}

resource "terraform_data" "would_uncover" {
  lifecycle {
    ignore_changes = [id]
  }
}
