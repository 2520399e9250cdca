rule "r" {
  resources = ["a"]
  ignore    = [b]
  when      = sett(c)
  reason    = "d"
}
