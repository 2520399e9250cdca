resource "aws_instance" "web" {
  lifecycle {
    ignore_changes = [ami, tags.Owner]
  }
}

resource "aws_db_instance" "orders" {
  lifecycle {
    prevent_destroy = true
    ignore_changes  = [password]
  }
}
