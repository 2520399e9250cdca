resource "aws_s3_bucket" "logs" {
  bucket = "logs"

  lifecycle {
    # Buckets hold data. (tfsteady)
    prevent_destroy = true
  }
}

resource "aws_s3_bucket" "scratch" {
  bucket = "scratch"
}
