resource "terraform_data" "new" {
  input = 1
}

resource "terraform_data" "shared" {
  lifecycle {
    ignore_changes = [id]
  }
}
