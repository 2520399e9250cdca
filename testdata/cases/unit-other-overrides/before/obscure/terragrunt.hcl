terraform {
  source = "git::https://example.test/modules.git//app?ref=v1.0.0"
}

generate "mine" {
  path      = "mine_override.tf"
  if_exists = "overwrite"
  contents  = <<EOF
${run_cmd("make-override")}
EOF
}
