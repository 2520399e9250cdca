# Values that call timestamp(), and so differ in every plan.

rule "timestamp-tags" {
  level     = "auto"
  resources = ["*"]
  ignore    = [keys_calling(tags, "timestamp")]

  reason   = "timestamp() gives a new value in every plan."
  cause    = "Terraform evaluates timestamp() only while it applies, so a tag built from it is unknown in every plan and the resource is always updated."
  cost     = "The tag keeps the value it was created with. That suits a creation date, but not a tag that should record the latest apply."
  cure     = "Take the date from a time_static resource, which stores it in the state."
  versions = "any provider"
  sources  = ["https://developer.hashicorp.com/terraform/language/functions/timestamp"]
}
