locals {
  a = local.b
  b = local.a
}

terraform {
  source = local.a
}
