resource "aws_s3_bucket" "logs" {
}

resource "aws_s3_bucket" "files" {
  for_each = toset(["a", "b"])
}

variable "names" {
  type = set(string)
}

# manual: policy
resource "aws_s3_bucket_policy" "allow" {
  bucket = aws_s3_bucket.logs.id
}

# manual: policy
resource "aws_s3_bucket_policy" "deny" {
  bucket = aws_s3_bucket.logs.bucket
}

# manual: eventbridge, lambda_function, queue, topic
resource "aws_s3_bucket_notification" "for_each_prefix" {
  for_each = toset(["in/", "out/"])
  bucket   = aws_s3_bucket.logs.id
}

# manual: rule
resource "aws_s3_bucket_lifecycle_configuration" "expire" {
  bucket = "archive"
}

# manual: rule
resource "aws_s3_bucket_lifecycle_configuration" "move" {
  bucket = "archive"
}

# near miss: each is for another instance of the bucket
resource "aws_s3_bucket_policy" "a" {
  bucket = aws_s3_bucket.files["a"].id
}

resource "aws_s3_bucket_policy" "b" {
  bucket = aws_s3_bucket.files["b"].id
}

# near miss: each instance has a bucket of its own
resource "aws_s3_bucket_notification" "for_each_bucket" {
  for_each = toset(["a", "b"])
  bucket   = aws_s3_bucket.files[each.key].id
}

# near miss: the same text names other buckets
resource "aws_s3_bucket_lifecycle_configuration" "these" {
  for_each = var.names
  bucket   = each.key
}

resource "aws_s3_bucket_lifecycle_configuration" "those" {
  for_each = toset(["other"])
  bucket   = each.key
}
