resource "terraform_data" "only" {
  input = 1
}

resource "terraform_data" "first" {
  lifecycle {
    ignore_changes = [id]
  }
}

resource "terraform_data" "last" {
  lifecycle {
    ignore_changes = [
      id
    ]
  }
}

resource "terraform_data" "neighbour" {
  lifecycle {
    enabled = true
  }
}

resource "terraform_data" "our_comment" {
  input = 1
}

resource "terraform_data" "their_comment" {
  lifecycle {
    ignore_changes = [
      # Ask the platform team.
    ]
  }
}

resource "terraform_data" "everything" {
  lifecycle {
    ignore_changes = all
  }
}
