# fires: password_length, password_reset_required, pgp_key
resource "aws_iam_user_login_profile" "imported" {
  user = "ada"
}

import {
  to = aws_iam_user_login_profile.imported
  id = "ada"
}

# near miss: Terraform created it
resource "aws_iam_user_login_profile" "created" {
  user = "grace"
}
