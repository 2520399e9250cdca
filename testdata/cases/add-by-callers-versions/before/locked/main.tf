module "m" {
  source = "../for_both"
}
