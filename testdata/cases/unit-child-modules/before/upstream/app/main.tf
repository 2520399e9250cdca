resource "terraform_data" "x" {
  input = 1
}

module "inner" {
  source = "./inner"
}

module "beside" {
  source = "../beside"
}
