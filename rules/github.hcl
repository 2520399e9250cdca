# GitHub.

rule "github-pages-resource" {
  level     = "opt-in"
  resources = ["github_repository"]
  when      = !set(pages) && companion("github_repository_pages", repository)
  ignore    = [pages]

  reason   = "A separate resource manages GitHub Pages."
  cause    = "A repository that once had a pages block keeps reading the site back after github_repository_pages has taken it over, and plans to turn it off. One that never had the block does not drift, and only the state tells the two apart."
  cost     = "None while that resource exists, because it still tracks the site."
  versions = "github 6.12.0 and later"
  sources = [
    "https://github.com/integrations/terraform-provider-github/blob/v6.13.0/docs/resources/repository_pages.md",
    "https://github.com/integrations/terraform-provider-github/blob/v6.13.0/github/resource_github_repository.go",
  ]
}

rule "github-seeded-file" {
  level     = "opt-in"
  resources = ["github_repository_file"]
  when      = !matches(file, "CODEOWNERS$|^[.]github/workflows/")
  ignore    = [content]

  reason   = "Terraform only seeds this file."
  cause    = "Terraform commits a first version of the file, and people or bots edit it afterwards. The plan commits the first version again."
  cost     = "Edits in the configuration no longer reach the file, and tampering goes unnoticed. So the rule leaves out CODEOWNERS and workflows."
  cure     = "Create the repository from a template that holds the file."
  versions = "github 5 and 6"
  sources  = ["https://github.com/integrations/terraform-provider-github/blob/v6.13.0/github/resource_github_repository_file.go"]
}

rule "github-imported-secret" {
  level     = "sensitive"
  resources = ["github_actions_secret"]
  when      = imported()
  ignore    = [if_set(encrypted_value), if_set(plaintext_value), if_set(value), if_set(value_encrypted)]

  reason   = "GitHub never returns a secret to an import."
  cause    = "An import leaves the secret's value empty in the state. The configured one then looks new, and the apply overwrites the secret in use."
  cost     = "A new value in the configuration is never stored, even when it is meant to replace a leaked one."
  cure     = "Put the real value in the configuration, and let the first apply store it."
  versions = "github 5 and 6"
  sources  = ["https://github.com/integrations/terraform-provider-github/blob/v6.13.0/docs/resources/actions_secret.md"]
}
