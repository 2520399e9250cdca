resource "terraform_data" "x" {
  lifecycle {
    ignore_changes = [id]
  }
}

resource "terraform_data" "new_name" {
}

moved {
  from = terraform_data.old_name
  to   = terraform_data.new_name
}
