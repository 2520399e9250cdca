module "a" {
  source = "acme/app/null"
}

module "b" {
  source = "acme/app/null"
}

module "not_installed" {
  source = "acme/app/null"
}

resource "terraform_data" "x" {
}
