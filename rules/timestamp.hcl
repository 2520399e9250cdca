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

rule "timestamp-final-snapshot" {
  level     = "auto"
  resources = ["aws_db_instance", "aws_rds_cluster"]
  when      = calls(final_snapshot_identifier, "timestamp")
  ignore    = [final_snapshot_identifier]

  reason   = "timestamp() gives a new name in every plan."
  cause    = "A final snapshot name built from timestamp() is unknown in every plan, so the database always shows an update."
  cost     = "The final snapshot carries the time of the last apply that set the name, not the time of deletion."
  cure     = "Make the name unique with a random_id or time_static resource."
  versions = "all aws versions"
  sources = [
    "https://developer.hashicorp.com/terraform/language/functions/timestamp",
    "https://github.com/ministryofjustice/modernisation-platform-environments/blob/0a0278d907aa/terraform/environments/oas/new-rds.tf",
  ]
}
