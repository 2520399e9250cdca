terraform {
  source = "git::https://example.test/modules.git//app?ref=main"
}
