# AWS databases, snapshots and stored secrets.

rule "aws-restored-from-snapshot" {
  level     = "opt-in"
  resources = ["aws_db_instance", "aws_ebs_volume", "aws_rds_cluster"]

  case {
    resources = ["aws_db_instance", "aws_rds_cluster"]
    when      = from_data(snapshot_identifier)
    ignore    = [snapshot_identifier]
  }

  case {
    resources = ["aws_ebs_volume"]
    when      = from_data(snapshot_id)
    ignore    = [snapshot_id]
  }

  reason   = "The snapshot only matters at creation."
  cause    = "The lookup returns another snapshot whenever one is taken. The plan then restores from it, and whatever was written since the first restore is lost."
  cost     = "Restoring from another snapshot needs apply -replace. A copy that should follow the newest snapshot stops doing so."
  cure     = "Name the snapshot instead of looking it up."
  versions = "aws 5 and 6"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/blob/000a04085419/website/docs/r/rds_cluster.html.markdown",
    "https://github.com/terraform-aws-modules/terraform-aws-rds-aurora/blob/259b5827d159/main.tf",
    "https://github.com/ministryofjustice/modernisation-platform-environments/blob/0a0278d907aa/terraform/environments/laa-oem/oem_ec2_db.tf",
  ]
}

rule "aws-aurora-availability-zones" {
  level     = "opt-in"
  resources = ["aws_rds_cluster"]
  ignore    = [if_set(availability_zones)]

  reason   = "RDS extends the list to three zones."
  cause    = "RDS adds zones to a cluster that names fewer than three. The list then differs, and the plan replaces the cluster."
  cost     = "Editing the zones no longer rebuilds the cluster."
  cure     = "Name three zones, or none."
  versions = "aws 5 and 6"
  sources  = ["https://github.com/hashicorp/terraform-provider-aws/blob/000a04085419/website/docs/r/rds_cluster.html.markdown"]
}

rule "aws-rds-global-cluster-source" {
  level     = "auto"
  resources = ["aws_rds_cluster"]
  when      = !set(global_cluster_identifier) && companion("aws_rds_global_cluster", source_db_cluster_identifier)
  ignore    = [global_cluster_identifier]

  reason   = "The global cluster made from this one fills this in."
  cause    = "A cluster that is the source of a global cluster reads back that cluster's name, and the plan tries to take it out again. Setting the argument would be a dependency cycle."
  cost     = "Terraform does not notice if the cluster leaves the global cluster."
  versions = "aws 5 and 6"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/blob/0148137dc6fb/website/docs/r/rds_global_cluster.html.markdown",
    "https://github.com/terraform-aws-modules/terraform-aws-rds-aurora/blob/259b5827d159/main.tf",
  ]
}

rule "aws-rds-imported-global-source" {
  level     = "auto"
  resources = ["aws_rds_global_cluster"]
  when      = imported() && set(source_db_cluster_identifier)
  ignore    = [source_db_cluster_identifier]

  reason   = "RDS never returns the source cluster to an import."
  cause    = "RDS does not report which cluster a global cluster was made from. After an import the configured source looks new in every plan."
  cost     = "Naming another source has no effect until the global cluster is replaced."
  versions = "aws 5 and 6"
  sources  = ["https://github.com/hashicorp/terraform-provider-aws/blob/0148137dc6fb/website/docs/r/rds_global_cluster.html.markdown"]
}

rule "aws-rds-minor-version-upgrade" {
  level     = "opt-in"
  resources = ["aws_db_instance"]

  # Two numbers are a full version for PostgreSQL, and a prefix for the other engines.
  when = auto_minor_version_upgrade != false && set(engine_version) && (
    matches(engine_version, "^[0-9]+[.][0-9]+[.]") ||
    (engine == "postgres" && matches(engine_version, "^[0-9]+[.][0-9]+$"))
  )
  ignore = [engine_version]

  reason   = "RDS applies minor version upgrades."
  cause    = "RDS upgrades the engine in a maintenance window. The plan then asks for the older configured version, and RDS refuses the downgrade."
  cost     = "Editing engine_version no longer upgrades the database, not even to a new major version."
  cure     = "Name only the major version, such as 16 or 8.0."
  versions = "aws 5 and 6"
  sources = [
    "https://github.com/terraform-aws-modules/terraform-aws-rds/issues/124",
    "https://github.com/hashicorp/terraform-provider-aws/pull/49496",
  ]
}

rule "aws-dynamodb-replica-resources" {
  level     = "auto"
  resources = ["aws_dynamodb_table"]
  when      = !set(replica) && companion("aws_dynamodb_table_replica", global_table_arn)
  ignore    = [replica]

  reason   = "Separate resources manage the table's replicas."
  cause    = "The table reads back the replica that an aws_dynamodb_table_replica created, and plans to delete it."
  cost     = "Replicas created by hand go unnoticed, and a replica block added later has no effect."
  versions = "aws 5 and 6"
  sources  = ["https://github.com/hashicorp/terraform-provider-aws/blob/0ff3f57d6739/website/docs/r/dynamodb_table_replica.html.markdown"]
}

rule "aws-secret-set-elsewhere" {
  level     = "sensitive"
  resources = ["aws_secretsmanager_secret_version"]

  # A value that Terraform computes is no placeholder.
  case {
    when   = constant(secret_binary)
    ignore = [if_set(secret_binary)]
  }

  case {
    when   = constant(secret_string)
    ignore = [if_set(secret_string)]
  }

  reason   = "Terraform only seeds this secret."
  cause    = "Terraform stores a first value, and an operator or a rotation replaces it. If the configured value then changes, the apply stores it as the current version, over the one in use."
  cost     = "A new value in the configuration is never stored, even when it is meant to replace a leaked one."
  cure     = "Create only the aws_secretsmanager_secret, and store every value outside Terraform."
  versions = "aws 5 and 6"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/blob/0607b62483ca/website/docs/r/secretsmanager_secret_version.html.markdown",
    "https://github.com/ministryofjustice/modernisation-platform-environments/blob/0a0278d907aa/terraform/environments/oas/new-rds.tf",
  ]
}

rule "aws-parameter-set-elsewhere" {
  level     = "sensitive"
  resources = ["aws_ssm_parameter"]

  # A value that Terraform computes is no placeholder.
  case {
    when   = constant(insecure_value)
    ignore = [if_set(insecure_value)]
  }

  case {
    when   = constant(value)
    ignore = [if_set(value)]
  }

  reason   = "Terraform only seeds this parameter."
  cause    = "Terraform creates the parameter with a placeholder, and an operator or a pipeline writes the real value. The plan restores the placeholder."
  cost     = "A new value in the configuration is never stored, and tampering goes unnoticed. Parameters often hold credentials."
  versions = "aws 5 and 6"
  sources  = ["https://github.com/ministryofjustice/modernisation-platform-environments/blob/0a0278d907aa/terraform/modules/baseline/ssm.tf"]
}
