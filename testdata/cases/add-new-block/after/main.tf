resource "terraform_data" "plain" {
  input = 1

  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "empty" {
  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "one_line" {
  input = 1

  lifecycle {
    ignore_changes = [input]
  }
} # why

resource terraform_data unquoted {
  input = 1
  # lifecycle { ignore_changes = [input] }

  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "heredocs" {
  input            = <<EOT
EOT
  triggers_replace = <<EOT
}
resource "terraform_data" "fake" {
EOT

  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "nested" {
  rule {
    lifecycle {
      days = 1
    }
  }

  lifecycle {
    ignore_changes = [input]
  }
}

data "terraform_data" "plain" {
}
