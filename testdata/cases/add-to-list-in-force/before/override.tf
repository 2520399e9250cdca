resource "terraform_data" "ignored_by_git" {
  lifecycle {
    ignore_changes = [id]
  }
}
