# fires: image_uri
resource "aws_lambda_function" "image" {
  package_type = "Image"
  image_uri    = "${aws_ecr_repository.api.repository_url}:latest"
}

# near miss: it runs a zip file
resource "aws_lambda_function" "zip" {
  filename = "api.zip"
}
