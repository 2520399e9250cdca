# fires: provisioned_concurrent_executions
resource "aws_lambda_provisioned_concurrency_config" "api" {
  provisioned_concurrent_executions = 2
}

# near miss: reserved concurrency is not scaled
resource "aws_lambda_function" "api" {
  reserved_concurrent_executions = 10
}
