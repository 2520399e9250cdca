resource "terraform_data" "empty" {
  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "one_line" {
  lifecycle {
    prevent_destroy = true
    ignore_changes  = [input]
  }
}

resource "terraform_data" "longer_neighbour" {
  lifecycle {
    create_before_destroy = true
    ignore_changes        = [input]
  }
}

resource "terraform_data" "shorter_neighbour" {
  lifecycle {
    enabled        = true
    ignore_changes = [input]
  }
}

resource "terraform_data" "condition" {
  lifecycle {
    precondition {
      condition     = var.a
      error_message = "}"
    }

    ignore_changes = [input]
  }
}
