# fires: filename, source_code_hash
resource "aws_lambda_function" "local" {
  filename         = data.archive_file.stub.output_path
  source_code_hash = data.archive_file.stub.output_base64sha256
}

# fires: s3_key
resource "aws_lambda_function" "stored" {
  s3_bucket = "releases"
  s3_key    = "stub.zip"
}

# near miss: it runs an image
resource "aws_lambda_function" "image" {
  image_uri = "api:1"
}
