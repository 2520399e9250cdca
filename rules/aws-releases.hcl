# What deployment tools change on Lambda functions, ECS services and load balancers.

rule "aws-lambda-deployed-image" {
  level     = "opt-in"
  resources = ["aws_lambda_function"]
  when      = set(image_uri)
  ignore    = [image_uri]

  reason   = "The deployment pipeline chooses the image."
  cause    = "A pipeline points the function at the image of each release. The plan rolls it back to the configured one."
  cost     = "Editing image_uri no longer deploys anything."
  cure     = "Have the pipeline pass the tag to Terraform, so that only one of them deploys."
  versions = "all aws versions that have image_uri"
  sources = [
    "https://github.com/cds-snc/forms-terraform/blob/d9e398e7a48b/aws/cognito/lambda.tf",
    "https://github.com/pagopa/dx/blob/11ae4496d817/infra/resources/_modules/mcp_server/lambda.tf",
  ]
}

rule "aws-lambda-deployed-package" {
  level     = "opt-in"
  resources = ["aws_lambda_function"]
  ignore    = [if_set(filename), if_set(s3_key), if_set(s3_object_version), if_set(source_code_hash)]

  reason   = "The deployment pipeline uploads the code."
  cause    = "Terraform creates the function from a first package, and a pipeline uploads each release. When that first package's path or hash changes, as it can on another machine, the apply uploads it over the release."
  cost     = "Terraform no longer deploys code to the function."
  cure     = "Have the pipeline put the package in S3 and pass its version to Terraform."
  versions = "all aws versions"
  sources = [
    "https://github.com/pagopa/dx/blob/11ae4496d817/infra/modules/aws_open_next/modules/initialization_lambda/lambda.tf",
    "https://github.com/terraform-aws-modules/terraform-aws-lambda/blob/23d00f7daef4/variables.tf",
  ]
}

rule "aws-lb-codedeploy-listener" {
  level     = "auto"
  resources = ["aws_alb_listener", "aws_lb_listener"]
  when = default_action[0].type == "forward" && !set(default_action[1]) && (
    companion("aws_codedeploy_deployment_group", load_balancer_info[0].target_group_pair_info[0].prod_traffic_route[0].listener_arns) ||
    companion("aws_codedeploy_deployment_group", load_balancer_info[0].target_group_pair_info[0].test_traffic_route[0].listener_arns)
    ) && !(
    companion(["aws_alb_listener_rule", "aws_lb_listener_rule"], listener_arn, action.type == "forward")
  )
  ignore = [default_action]

  reason   = "CodeDeploy switches the listener between target groups."
  cause    = "Each blue/green deployment points the listener at the other target group. The plan points it back at one that no longer has any tasks."
  cost     = "Edits to the default action have no effect, not even one that adds authentication. An action changed by hand goes unnoticed."
  versions = "all aws versions"
  sources  = ["https://github.com/cds-snc/forms-terraform/blob/d9e398e7a48b/aws/load_balancer/lb.tf"]
}

rule "aws-lb-deployed-target-group" {
  level     = "sensitive"
  resources = ["aws_alb_listener", "aws_alb_listener_rule", "aws_lb_listener", "aws_lb_listener_rule"]

  # Any further action authenticates, and has to stay managed.
  case {
    resources = ["aws_alb_listener", "aws_lb_listener"]
    when      = default_action[0].type == "forward" && !set(default_action[1])
    ignore    = [default_action]
  }

  case {
    resources = ["aws_alb_listener_rule", "aws_lb_listener_rule"]
    when      = action[0].type == "forward" && !set(action[1])
    ignore    = [action]
  }

  reason   = "Blue/green deployments switch the target group."
  cause    = "CodeDeploy, ECS or a pipeline moves traffic to the other target group with each release. The plan moves it back to the idle one."
  cost     = "Edits to the action have no effect, not even one that adds authentication. An action changed by hand goes unnoticed."
  cure     = "Use rolling deployments, which keep one target group."
  versions = "all aws versions"
  sources = [
    "https://github.com/cds-snc/forms-terraform/blob/d9e398e7a48b/aws/load_balancer/lb.tf",
    "https://github.com/ministryofjustice/modernisation-platform-environments/blob/0a0278d907aa/terraform/environments/youth-justice-app-framework/modules/alb/listeners.tf",
  ]
}

rule "aws-ecs-task-set-scale" {
  level     = "opt-in"
  resources = ["aws_ecs_task_set"]
  when      = set(scale)
  ignore    = [scale]

  reason   = "The deployment controller scales the task set."
  cause    = "An external deployment controller moves tasks between task sets by changing their scale. The plan restores the configured share."
  cost     = "scale sets only the starting share."
  versions = "aws 5 and 6"
  sources  = ["https://github.com/hashicorp/terraform-provider-aws/blob/0413c661ec1b/website/docs/r/ecs_task_set.html.markdown"]
}
