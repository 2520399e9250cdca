resource "terraform_data" "y" {
  lifecycle {
    ignore_changes = [id, input]
  }
}
