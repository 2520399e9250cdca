resource "terraform_data" "y" {
  input = 1

  lifecycle {
    ignore_changes = [input]
  }
}
