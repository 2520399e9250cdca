# fires: data
resource "kubernetes_secret_v1" "seeded" {
  data = {
    token = "change me"
  }
}

# near miss: Terraform computes the value
resource "kubernetes_secret_v1" "computed" {
  data = {
    token = random_password.token.result
  }
}
