# fires: content
resource "github_repository_file" "readme" {
  file    = "README.md"
  content = "A new project."
}

# near miss: it is no file
resource "github_repository" "code" {
  name = "code"
}
