# fires: content
resource "github_repository_file" "readme" {
  file    = "README.md"
  content = "A new project."
}

# near miss: it is no file
resource "github_repository" "code" {
  name = "code"
}

# near miss: it decides who has to review
resource "github_repository_file" "owners" {
  file    = ".github/CODEOWNERS"
  content = "* @example/platform"
}

# near miss: it runs with the repository's secrets
resource "github_repository_file" "workflow" {
  file    = ".github/workflows/ci.yml"
  content = "on: push"
}
