terraform {
  required_providers {
    github = {
      source  = "integrations/github"
      version = "~> 6.12"
    }
  }
}

# fires: pages
resource "github_repository" "site" {
  name = "site"
}

resource "github_repository_pages" "site" {
  repository = github_repository.site.name
}

# near miss: it has no site
resource "github_repository" "code" {
  name = "code"
}
