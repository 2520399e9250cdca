resource "aws_s3_bucket" "logs" {
  bucket = "acme-logs"

  lifecycle {
    # It holds the audit logs. (tfsteady)
    prevent_destroy = true
    # It holds the audit logs. (tfsteady)
    create_before_destroy = true
    ignore_changes        = [tags]
  }
}
