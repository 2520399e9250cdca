rule "r" {
  resources = ["a"]
  ignore    = ["tags"]
  reason    = "d"
}
