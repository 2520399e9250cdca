# fires: iam_user_access_to_billing, role_name
resource "aws_organizations_account" "audit" {
  iam_user_access_to_billing = "ALLOW"
  role_name                  = "Admin"
}

# near miss: it sets neither
resource "aws_organizations_account" "sandbox" {
  name = "sandbox"
}
