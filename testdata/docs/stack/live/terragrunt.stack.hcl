unit "dev" {
  source = "../templates/workers"
  path   = "dev"
  values = { version = "v1.5.0" }
}

unit "prod" {
  source = "../templates/workers"
  path   = "prod"
  values = { version = "v1.4.0" }
}
