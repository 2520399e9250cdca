disable = ["vsphere-*"]
exclude = ["examples/**"]

rule "finops" {
  resources = ["aws_*"]
  when      = !set(tags["CostCenter"])
  ignore    = [tags["CostCenter"]]
  reason    = "A policy stamps it."
}
