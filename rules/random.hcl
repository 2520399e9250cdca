# Generated passwords.

rule "random-password-settings" {
  level     = "sensitive"
  resources = ["random_password"]
  ignore = [
    length,
    if_set(min_lower),
    if_set(min_numeric),
    if_set(min_special),
    if_set(min_upper),
    if_set(override_special),
    if_set(special),
  ]

  reason   = "New settings must not replace a password in use."
  cause    = "Any change to how a password is generated makes a new one, and whatever uses the old one is locked out. That happens when a shared module tightens its settings."
  cost     = "An existing password stays as short or as simple as it was, until apply -replace makes a new one."
  cure     = "Keep the settings of existing passwords, and tighten them when you rotate."
  versions = "random 3"
  sources = [
    "https://github.com/terraform-google-modules/terraform-google-sql-db/blob/25cf7833281c/modules/mysql/main.tf",
    "https://github.com/alphagov/govuk-infrastructure/blob/d9b7454f2606/terraform/deployments/cluster-infrastructure/grafana.tf",
  ]
}
