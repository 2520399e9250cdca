resource "terraform_data" "only" {
  input = 1

  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "first" {
  lifecycle {
    ignore_changes = [input, id]
  }
}

resource "terraform_data" "last" {
  lifecycle {
    ignore_changes = [
      id,
      input # why
    ]
  }
}

resource "terraform_data" "neighbour" {
  lifecycle {
    enabled        = true
    ignore_changes = [input]
  }
}

resource "terraform_data" "our_comment" {
  input = 1

  lifecycle {
    # Set by hand. (tfsteady)
    ignore_changes = [input]
  }
}

resource "terraform_data" "their_comment" {
  lifecycle {
    ignore_changes = [
      # Ask the platform team.
      input,
    ]
  }
}

resource "terraform_data" "everything" {
  lifecycle {
    ignore_changes = all
  }
}
