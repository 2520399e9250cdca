resource "acme_a" "x" {
  lifecycle {
    ignore_changes = [tags]
  }
}

resource "acme_b" "x" {
}
