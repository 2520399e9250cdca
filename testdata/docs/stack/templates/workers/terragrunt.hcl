terraform {
  source = "git::https://example.com/modules.git//workers?ref=${values.version}"
}
