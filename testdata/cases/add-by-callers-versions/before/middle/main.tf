module "m" {
  source = "../for_old"
}
