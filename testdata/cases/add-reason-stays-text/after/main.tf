resource "terraform_data" "new" {
  input = 1

  lifecycle {
    # Set by hand. prevent_destroy = true */ (tfsteady)
    ignore_changes = [input, triggers_replace["$${a}"]]
  }
}

resource "terraform_data" "shared" {
  lifecycle {
    # input, triggers_replace["$${a}"] -- Set by hand. prevent_destroy = true */ (tfsteady)
    ignore_changes = [id, input, triggers_replace["$${a}"]]
  }
}
