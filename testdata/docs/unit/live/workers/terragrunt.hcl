terraform {
  source = "git::https://example.com/modules.git//workers?ref=v1.4.0"
}
