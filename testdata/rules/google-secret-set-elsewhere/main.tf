# fires: secret_data
resource "google_secret_manager_secret_version" "seeded" {
  secret_data = "placeholder"
}

# near miss: Terraform computes the value
resource "google_secret_manager_secret_version" "computed" {
  secret_data = random_password.main.result
}
