# fires: repository_branch, repository_url
resource "azurerm_static_web_app" "pushed" {
  name = "pushed"
}

# near miss: the configuration links the repository
resource "azurerm_static_web_app" "linked" {
  repository_url    = var.repository
  repository_branch = "main"
}
