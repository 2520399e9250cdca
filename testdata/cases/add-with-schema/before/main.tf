resource "acme_a" "x" {
}

resource "acme_b" "x" {
}
