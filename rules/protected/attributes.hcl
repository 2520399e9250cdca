# Outside changes that Terraform should revert. `fix --plan` never writes these in bulk, not even
# with --accept, and `audit` marks the entries that hide them.
#
# `attributes` are tried against every name and map key of a path, in lower case and with `_`
# between its words, against the names that change inside a block, and against the name in a pair
# such as `{ name = "pgaudit.log", value = "all" }`. On the types in `resources`, every attribute
# is protected. `paths` are TYPE.NAME.NAME, and outrank `harmless`. `*` is a wildcard. The lists err
# towards protecting, because `tfsteady add` remains for whatever they catch wrongly.

# A name that src/language/secrets takes for a secret's is protected too, whether it is listed here or not.

# A path through one of these names is bookkeeping, whatever the type and whatever the key.
harmless = ["tag", "tags", "tags_all", "defined_tags", "freeform_tags", "labels", "resource_labels", "user_labels"]

# These say nothing about access, even on a type whose other attributes are all protected.
descriptive = ["comment", "description", "display_name", "etag", "timeouts"]

# Types that the patterns in `resources` catch wrongly. Their attributes are still judged by name.
unrelated_resources = [
  # A key of a map.
  "aws_cloudfrontkeyvaluestore_key", "azurerm_app_configuration_key", "google_tags_tag_key",
  # A policy for scaling, scheduling, caching, routing, alerting or indexing.
  "*autoscaling_policy", "*_scaling_policy", "*_scheduling_policy", "*_stickiness_policy", "*_notification_policy",
  "*_escalation_policy", "google_monitoring_alert_policy", "aws_cloudfront_cache_policy", "aws_cloudfront_continuous_deployment_policy",
  "aws_cloudfront_origin_request_policy", "aws_cloudwatch_log_index_policy", "aws_ec2_transit_gateway_metering_policy",
  "aws_proxy_protocol_policy", "aws_resiliencehub_resiliency_policy", "aws_route53_traffic_policy",
  "aws_sqs_queue_redrive_policy", "azurerm_dev_test_policy", "azurerm_network_function_collector_policy",
  "azurerm_storage_blob_inventory_policy", "google_compute_region_health_aggregation_policy",
  # A connection to a network, or an analysis of one.
  "google_vpc_access_connector", "aws_ec2_network_insights_access_scope",
]

# Names that the patterns in `attributes` catch wrongly, as TYPE.NAME.
unrelated_names = [
  # Counts of a model's tokens, and tokens that only keep a request from repeating.
  "*.max_*token*", "*.overlap_tokens", "*.creation_token", "*.wait_for_service_account_token",
  # A switch of the provider's, which is not stored anywhere.
  "*.user_data_replace_on_change", "*.skip_service_principal_aad_check",
  # What is allowed or listed here is no source of traffic.
  "*.allowed_windows", "*.allowed_instance_types", "*.allowed_vm_sizes", "*.allowed_machine_series",
  "*.allowed_topologies", "*.allowed_pattern", "*.allowed_values*", "*.allowed_success_codes", "*.allowed_match_count",
  "*.most_disruptive_allowed_action", "*_allowed_*_for_m*ing", "*.whitelisted_names", "*.query_string_whitelist",
  "*.query_strings_allowed_list", "*.publication", "*.public_workforce_task_price", "*.node_public_ip_tags",
  # A program's own output is no record of who did what.
  "aws_lambda_function.logging_config", "aws_cloudformation_type.logging_config", "google_dataproc_job.logging_config",
  "google_eventarc_*.logging_config", "aws_imagebuilder_*.logging", "*.debug_logging", "*.add_supplemental_logging",
  "*.builtin_logging_enabled", "*.enable_builtin_logging", "*.logging_variant",
  # These keep no data from being lost.
  "*.enable_skew_protection", "*.managed_termination_protection", "aws_gamelift_*.*protection_policy",
  "*.report_versioning", "*.versioning_scheme", "*.audit_comment",
  # A policy for scaling or placement, and a role that a machine or a subnet plays.
  "*autoscaling_policy.policy_*", "*_scaling_policy.policy_*", "aws_cloudwatch_log_index_policy.policy_document",
  "*.scheduling_policy_arn", "*.policy_based_traffic_selector_enabled", "azurerm_batch_pool.policy",
  "google_compute_*backend_service.policy", "google_compute_snapshot_settings.policy", "google_compute_subnetwork.role",
  "google_filestore_instance.role", "azurerm_hdinsight_*.roles",
]

protect "a secret" {
  attributes = [
    "*password*", "*passwd*", "*passphrase*", "*secret*", "*token", "*tokens", "*credential*", "*connection_string*",
    "admin_username", "administrator_login", "master_username", "os_profile*", "custom_data", "user_data*",
    "*startup_script*",
  ]
  resources = ["*_secret", "*_secret_v1", "*_secret_version", "*_secret_rotation", "aws_ssm_parameter", "*_password*"]
  paths     = ["azurerm_app_configuration_key.value", "aws_cloudfrontkeyvaluestore_key.value"]
}

protect "a key" {
  attributes = [
    "*ssh_key*", "*public_key*", "*private_key*", "*access_key*", "*api_key*", "*account_key*", "*shared_key*",
    "*license_key*", "key_name", "key_id", "*_key_id", "*_key_arn", "vault_key_reference", "*kms*", "*customer_managed_key*",
    "*key_vault*", "*encrypt*", "*certificate*", "*_cert", "*tls*", "*ssl*", "*https*only*",
  ]
  resources = ["*_kms_*", "*_key", "*_keys", "*_key_pair", "*_certificate", "azurerm_key_vault_*", "tls_*"]
}

protect "a firewall" {
  attributes = [
    "ingress*", "egress*", "*security_group*", "*security_rule*", "*firewall*", "network_rule*", "network_acl*",
    "ip_rule*", "*ip_restriction*", "*ip_range*", "*ip_filter*", "*authorized_*", "*allowed_*", "*allowlist*",
    "*whitelist*", "source_ranges", "*cidrs", "*cidr_blocks", "*public*", "*web_acl*", "*waf*", "access_config",
    "from_port", "to_port",
  ]
  paths = ["google_compute_*.tags", "google_container_*.node_config.tags"]
  resources = [
    "*security_group*", "*security_rule*", "*firewall*", "*network_acl*", "*network_rule*", "*_network_policy*",
    "aws_waf*", "*_ip_group*", "*_prefix_list*", "google_compute_*security_policy*", "google_access_context_manager_*",
  ]
}

# What keeps data from being lost, and what records who did what. A log group's retention is not one of them.
# Nor are replication, which copies a deletion too, and threat detection, which only reads the records.
protect "a safeguard" {
  attributes = [
    # Protection from deletion.
    "*protection*", "deletion_protected", "is_protected", "deletion_policy", "deletion_window_in_days", "force_destroy",
    "force_delete", "force_deletion_enabled", "delete_contents_on_destroy", "skip_destroy", "disable_api_termination",
    "disable_api_stop", "retain_*on_delete", "retain_stack*", "delete_on_termination", "delete_*_on_termination",
    "auto_delete", "*reclaim_policy", "lock_level", "lock_config*", "lock_mode", "lock_state", "is_locked", "locked",
    "transfer_lock",
    # Backups, and how long they are kept.
    "*backup*", "*final_snapshot*", "*snapshot_retention*", "*snapshot_polic*", "*snapshot_schedule*", "snapshot_copy",
    "snapshot_options", "snapshots_enabled", "*snapshots_to_keep", "scheduled_snapshots_config", "*_term_retention*",
    "retention_daily", "retention_weekly", "retention_monthly", "retention_yearly", "*retain_rule", "persistence_config",
    # Going back in time.
    "point_in_time_recovery*", "backtrack_window", "binary_log_enabled", "transaction_log_retention_days", "restore_policy",
    "version_retention_period", "max_time_travel_hours", "recovery_window*", "recovery_period_in_days", "*versioning*",
    "mfa_delete", "*soft_delete*", "*delete_retention_policy", "change_feed_enabled", "version_destroy_ttl",
    "destroy_scheduled_duration", "noncurrent_version_expiration", "num_newer_versions", "days_since_noncurrent_time",
    # Data that must not be changed.
    "object_lock_*", "*immutab*", "*legal_hold*", "*_based_hold", "temporary_hold", "enable_object_retention",
    "snaplock_configuration", "image_tag_mutability*",
    # Audit logging.
    "*audit*", "logging", "logging_*", "*_logging", "*_logging_*", "access_log*", "connection_logs", "*flow_log*",
    "enable_log_file_validation", "enabled_cloudwatch_logs_exports", "enable_cloudwatch_logs_exports", "log_exports",
    "enabled_cluster_log_types", "log_publishing_options", "enabled_log",
    # The same as a database's parameters.
    "log_connections", "log_disconnections", "log_statement", "general_log", "shared_preload_libraries",
  ]
  paths = [
    "google_storage_bucket.retention_policy*", "google_compute_*.log_config*", "google_compute_disk.resource_policies",
    "azurerm_storage_account.share_properties.retention_policy*",
    "kubernetes_stateful_set*.spec.persistent_volume_claim_retention_policy*",
  ]
  resources = [
    "*_backup", "*_backup_*", "*_backups_*", "*_recovery_services_*", "*_site_recovery_*", "*_snapshot_schedule*",
    "*_snapshot_policy", "aws_dlm_lifecycle_policy", "aws_rbin_rule", "*_versioning", "*_lock", "*_lock_configuration",
    "*_immutability_policy", "*_lien", "azurerm_data_protection_*", "aws_cloudtrail*", "aws_config_configuration_recorder*",
    "aws_config_retention_configuration", "*_logging", "*_logging_configuration", "*_logging_options", "*_flow_log",
    "*_flow_logs_config", "*_auditing_policy", "*_audit_config", "*_diagnostic_setting", "google_logging_*_sink",
    "google_logging_*_exclusion",
  ]
}

protect "an access policy" {
  attributes = [
    "policy", "policies", "policy_*", "*_policy_arn*", "access", "access_polic*", "assume_role*", "inline_policy",
    "*resource_policy", "*permission*", "acl", "*_acl", "grant*", "role", "roles", "*role_arn*", "*iam_*", "*rbac*",
    "*role_based*", "identity", "member", "members", "owners", "*principal*", "service_account*", "auth", "auth_*",
    "*_auth", "*authentication*", "*authorization*", "*administrator*", "*admin_group*", "admin_enabled", "*_access_type",
    "*oslogin*", "metadata_options",
  ]
  paths = ["kubernetes_*pod_security_kubernetes_io*"]
  resources = [
    "*_iam_*", "*_policy", "*_policy_attachment", "*_policy_assignment", "*_policy_definition", "*_role", "*_role_*",
    "*_permission*", "*_acl", "*_access", "*_access_*", "*_grant", "*_authorization*", "azuread_*",
  ]
}
