# AWS accounts, IAM and stack sets.

rule "aws-fixed-description" {
  level     = "opt-in"
  resources = ["aws_iam_policy", "aws_security_group"]
  when      = set(description)
  ignore    = [description]

  reason   = "Changing the description would replace the resource."
  cause    = "AWS cannot change the description of a security group or an IAM policy. One that was reworded, or that differs after an import, plans a replacement of something that is in use."
  cost     = "The description in AWS keeps its old wording."
  cure     = "Keep the original description, and explain the resource in a comment or a tag."
  versions = "all aws versions"
  sources = [
    "https://github.com/alphagov/govuk-infrastructure/blob/d9b7454f2606/terraform/deployments/security/sec_groups.tf",
    "https://github.com/alphagov/govuk-infrastructure/blob/d9b7454f2606/terraform/deployments/search-opensearch/iam.tf",
  ]
}

rule "aws-account-creation-settings" {
  level     = "sensitive"
  resources = ["aws_organizations_account"]
  ignore    = [if_set(iam_user_access_to_billing), if_set(role_name)]

  reason   = "Organizations never returns these settings."
  cause    = "AWS uses both arguments only to create the account, and does not report them. After an import or an edit, the plan replaces the account."
  cost     = "Denying access to billing in the configuration has no effect. It has to be changed in the account itself."
  cure     = "Leave both unset on an imported account, and set prevent_destroy."
  versions = "all aws versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/issues/8947",
    "https://github.com/hashicorp/terraform-provider-aws/issues/12585",
    "https://github.com/hashicorp/terraform-provider-aws/issues/12959",
  ]
}

rule "aws-imported-login-profile" {
  level     = "sensitive"
  resources = ["aws_iam_user_login_profile"]
  when      = imported()
  ignore    = [password_length, password_reset_required, pgp_key]

  reason   = "IAM never returns how the password was made."
  cause    = "An import cannot read how a user's password was generated. The configured settings look new, and the plan replaces the profile, which resets the password."
  cost     = "Changing these arguments no longer resets the password. That needs apply -replace."
  versions = "all aws versions"
  sources  = ["https://github.com/hashicorp/terraform-provider-aws/blob/185091149511/website/docs/r/iam_user_login_profile.html.markdown"]
}

rule "aws-oidc-fetched-thumbprint" {
  level     = "sensitive"
  resources = ["aws_iam_openid_connect_provider"]
  when      = from_data(thumbprint_list, "tls_certificate")
  ignore    = [thumbprint_list]

  reason   = "The issuer's certificates change over time."
  cause    = "The thumbprints are taken from the certificates that the issuer serves at the time of the plan. They differ after each renewal."
  cost     = "A thumbprint that is taken out of the configuration stays trusted, and one added by hand goes unnoticed."
  cure     = "Write out the thumbprint, or leave the list unset where the provider allows that."
  versions = "all aws versions"
  sources  = ["https://github.com/ministryofjustice/modernisation-platform/blob/ed8a7936d0d1/terraform/environments/youth-justice-app-framework/providers.tf"]
}

rule "aws-stack-set-administration-role" {
  level     = "opt-in"
  resources = ["aws_cloudformation_stack_set"]
  when      = set(auto_deployment) && !set(administration_role_arn)
  ignore    = [administration_role_arn]

  reason   = "CloudFormation fills in its service-linked role."
  cause    = "A stack set that deploys automatically reads back a role that the configuration may not name, and every plan tries to clear it."
  cost     = "None while the stack set deploys automatically, since the role cannot be chosen."
  cure     = "Upgrade the provider."
  versions = "aws releases before January 2026"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/issues/23464",
    "https://github.com/hashicorp/terraform-provider-aws/pull/45992",
  ]
}
