resource "terraform_data" "empty" {
  lifecycle {}
}

resource "terraform_data" "one_line" {
  lifecycle { prevent_destroy = true }
}

resource "terraform_data" "longer_neighbour" {
  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "shorter_neighbour" {
  lifecycle {
    enabled = true
  }
}

resource "terraform_data" "condition" {
  lifecycle {
    precondition {
      condition     = var.a
      error_message = "}"
    }
  }
}
