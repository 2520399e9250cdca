# fires: function_version
resource "aws_lambda_alias" "live" {
  function_version = "1"
}

# near miss: it follows the unpublished code
resource "aws_lambda_alias" "dev" {
  function_version = "$LATEST"
}
