resource "terraform_data" "empty" {
  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "inline" {
  lifecycle {
    ignore_changes = [triggers_replace, input]
  }
}

resource "terraform_data" "trailing_comma" {
  lifecycle {
    ignore_changes = [triggers_replace, input, ]
  }
}

resource "terraform_data" "lines" {
  lifecycle {
    ignore_changes = [
      triggers_replace,
      input,
      # output,
    ]
  }
}

resource "terraform_data" "aligned_comments" {
  lifecycle {
    ignore_changes = [
      triggers_replace["a"],  # one
      triggers_replace["bb"], # two
      input
    ]
  }
}

resource "terraform_data" "covered" {
  lifecycle {
    ignore_changes = all
  }
}

resource "terraform_data" "quoted" {
  lifecycle {
    ignore_changes = ["input"]
  }
}
