# fires: administration_role_arn
resource "aws_cloudformation_stack_set" "managed" {
  permission_model = "SERVICE_MANAGED"
  auto_deployment {
    enabled = true
  }
}

# near miss: it names its own role
resource "aws_cloudformation_stack_set" "own" {
  administration_role_arn = aws_iam_role.admin.arn
}
