terraform {
  source = "../${get_env("NAME")}"
}
