include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "git::https://example.test/modules.git//app?ref=v1.0.0"
}
