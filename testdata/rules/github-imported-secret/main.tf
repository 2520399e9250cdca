# fires: plaintext_value
resource "github_actions_secret" "imported" {
  plaintext_value = "placeholder"
}

import {
  to = github_actions_secret.imported
  id = "code:TOKEN"
}

# near miss: Terraform created it
resource "github_actions_secret" "created" {
  plaintext_value = var.token
}

# fires: value
resource "github_actions_secret" "renamed" {
  value = "placeholder"
}

import {
  to = github_actions_secret.renamed
  id = "code:KEY"
}
