locals {
  version = get_env("SET", "v1")
}
inputs = merge({ a = 1 }, local)
generate "g" {
  path     = "${path_relative_to_include()}.tf"
  contents = "%{if true}${get_parent_terragrunt_dir()}%{else}b%{endif}"
}
