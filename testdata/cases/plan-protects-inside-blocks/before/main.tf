resource "aws_ecs_service" "x" {
}

resource "aws_lambda_function" "x" {
}
