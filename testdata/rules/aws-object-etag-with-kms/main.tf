resource "aws_s3_bucket" "kms" {
}

resource "aws_s3_bucket_server_side_encryption_configuration" "kms" {
  bucket = aws_s3_bucket.kms.id
  rule {
    apply_server_side_encryption_by_default {
      sse_algorithm = "aws:kms"
    }
  }
}

resource "aws_s3_bucket" "aes" {
}

resource "aws_s3_bucket_server_side_encryption_configuration" "aes" {
  bucket = aws_s3_bucket.aes.id
  rule {
    apply_server_side_encryption_by_default {
      sse_algorithm = "AES256"
    }
  }
}

# manual: etag
resource "aws_s3_object" "by_itself" {
  bucket                 = aws_s3_bucket.aes.id
  etag                   = filemd5("app.zip")
  server_side_encryption = "aws:kms"
}

# manual: etag
resource "aws_s3_object" "by_bucket" {
  bucket = aws_s3_bucket.kms.id
  etag   = filemd5("app.zip")
}

# near miss: S3's own keys keep the sum
resource "aws_s3_object" "aes" {
  bucket = aws_s3_bucket.aes.id
  etag   = filemd5("app.zip")
}

# near miss: it overrides the bucket's default
resource "aws_s3_object" "overriding" {
  bucket                 = aws_s3_bucket.kms.id
  etag                   = filemd5("app.zip")
  server_side_encryption = "AES256"
}

# near miss: the right argument
resource "aws_s3_object" "hashed" {
  bucket      = aws_s3_bucket.kms.id
  source_hash = filemd5("app.zip")
}

resource "aws_s3_bucket" "several" {
  for_each = toset(["secret", "public"])
}

resource "aws_s3_bucket_server_side_encryption_configuration" "secret" {
  bucket = aws_s3_bucket.several["secret"].id
  rule {
    apply_server_side_encryption_by_default {
      sse_algorithm = "aws:kms"
    }
  }
}

# near miss: only the other bucket of the block has that default
resource "aws_s3_object" "public" {
  bucket = aws_s3_bucket.several["public"].id
  etag   = filemd5("app.zip")
}
