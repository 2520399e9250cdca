terraform {
  source = "git::https://example.test/modules.git//app?ref=v1.0.0"
}
