resource "aws_s3_bucket" "logs" {
  bucket = "acme-logs"

  lifecycle {
    ignore_changes = [tags]
  }
}
