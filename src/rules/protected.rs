//! Attributes whose outside changes Terraform should revert: secrets, firewalls, policies, keys and safeguards.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::secrets::{is_secret_name, words};
use crate::syntax::{AttrPath, Step};
use crate::wildcard::{Wildcard, any_matches};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    harmless: Vec<Wildcard>,
    protect: IndexMap<String, Kind>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Kind {
    attributes: Vec<Wildcard>,
    resources: Vec<Wildcard>,
    #[serde(default)]
    paths: Vec<Wildcard>,
}

static TABLE: LazyLock<Option<Table>> =
    LazyLock::new(|| hcl::from_str(include_str!("../../rules/protected/attributes.hcl")).ok());

/// What an entry would hide changes to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Guarded {
    Secret,
    /// Another kind, by its name in the table.
    Listed(&'static str),
    /// Something that a `sensitive` rule covers.
    Access,
    Everything,
}

/// The name of [`Guarded::Secret`] in the table.
const SECRET: &str = "a secret";

fn normal(name: &str) -> String {
    words(name).join("_")
}

/// Whether the path leads through tags or labels.
pub fn is_bookkeeping(path: &AttrPath) -> bool {
    let mut names = path.steps().iter().filter_map(Step::name);
    TABLE.as_ref().is_some_and(|table| names.any(|name| any_matches(&table.harmless, &normal(name))))
}

/// `None` if the path guards nothing. `inner_names` are those of the attributes that change inside
/// it, if it is a whole block or set.
pub fn protection(resource_type: &str, path: &AttrPath, inner_names: &[String]) -> Option<Guarded> {
    // A test keeps the table readable. If it were not, nothing could be called harmless.
    let Some(table) = TABLE.as_ref() else { return Some(Guarded::Access) };
    let names: Vec<_> = path.steps().iter().filter_map(Step::name).map(normal).collect();
    let whole_path = format!("{resource_type}.{}", names.join("."));
    let is_harmless = is_bookkeeping(path);
    let inner_names: Vec<_> = inner_names.iter().map(|name| normal(name)).collect();
    let mut paths: Vec<_> = inner_names.iter().map(|name| format!("{whole_path}.{name}")).collect();
    paths.push(whole_path);
    let names = [names, inner_names].concat();

    let is_named = |kind: &Kind| {
        any_matches(&kind.resources, resource_type) || names.iter().any(|name| any_matches(&kind.attributes, name))
    };
    let guards =
        |kind: &Kind| paths.iter().any(|path| any_matches(&kind.paths, path)) || !is_harmless && is_named(kind);
    match table.protect.iter().find(|(_, kind)| guards(kind)) {
        Some((name, _)) if name == SECRET => Some(Guarded::Secret),
        Some((name, _)) => Some(Guarded::Listed(name)),
        None => (!is_harmless && names.iter().any(|name| is_secret_name(name))).then_some(Guarded::Secret),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn access_is_protected_and_housekeeping_is_not() {
        for (resource_type, path, expected) in [
            ("aws_security_group", "ingress", Some("a firewall")),
            ("aws_security_group", r#"tags["Policy"]"#, None),
            ("aws_vpc_security_group_ingress_rule", "to_port", Some("a firewall")),
            ("azurerm_network_security_group", "security_rule", Some("a firewall")),
            ("azurerm_storage_account", "network_rules[0].ip_rules", Some("a firewall")),
            ("aws_instance", "vpc_security_group_ids", Some("a firewall")),
            ("aws_sqs_queue", "policy", Some("an access policy")),
            ("aws_iam_role", "max_session_duration", Some("an access policy")),
            ("google_project_iam_binding", "members", Some("an access policy")),
            ("google_compute_instance", r#"metadata["ssh-keys"]"#, Some("a key")),
            ("aws_cloudwatch_log_group", "kms_key_id", Some("a key")),
            ("azurerm_linux_web_app", r#"app_settings["DB_PASSWORD"]"#, Some("a secret")),
            ("aws_cloudwatch_log_group", "retention_in_days", None),
            ("azurerm_linux_web_app", r#"app_settings["Stripe.ApiKey"]"#, Some("a key")),
            ("azurerm_linux_web_app", r#"app_settings["DB PWD"]"#, Some("a secret")),
            ("aws_dynamodb_table", "point_in_time_recovery[0].enabled", Some("a safeguard")),
            ("aws_s3_bucket_versioning", "versioning_configuration[0].status", Some("a safeguard")),
            ("aws_instance", "disable_api_termination", Some("a safeguard")),
            ("aws_elasticache_cluster", "snapshot_retention_limit", Some("a safeguard")),
            ("azurerm_key_vault", "purge_protection_enabled", Some("a safeguard")),
            ("azurerm_storage_account", "blob_properties[0].delete_retention_policy[0].days", Some("a safeguard")),
            ("google_sql_database_instance", "settings[0].backup_configuration[0].enabled", Some("a safeguard")),
            ("google_storage_bucket", "retention_policy[0].retention_period", Some("a safeguard")),
            ("azurerm_storage_account", "share_properties[0].retention_policy[0].days", Some("a safeguard")),
            ("aws_s3_bucket_lifecycle_configuration", "rule[0].noncurrent_version_expiration", Some("a safeguard")),
            ("google_storage_bucket", "lifecycle_rule[0].condition[0].num_newer_versions", Some("a safeguard")),
            ("google_redis_instance", "persistence_config[0].persistence_mode", Some("a safeguard")),
            ("google_logging_project_bucket_config", "locked", Some("a safeguard")),
            ("aws_ecr_repository", "image_tag_mutability", Some("a safeguard")),
            ("google_logging_project_bucket_config", "retention_days", None),
            ("aws_guardduty_detector", "enable", None),
            ("aws_s3_bucket_replication_configuration", "rule[0].status", None),
            ("azurerm_log_analytics_workspace", "retention_in_days", None),
            ("aws_ecs_service", "desired_count", None),
            ("google_compute_instance", "tags", Some("a firewall")),
            (
                "kubernetes_namespace",
                r#"metadata[0].labels["pod-security.kubernetes.io/enforce"]"#,
                Some("an access policy"),
            ),
            ("aws_sqs_queue", "visibility_timeout_seconds", None),
        ] {
            let expected = expected.map(|name| if name == SECRET { Guarded::Secret } else { Guarded::Listed(name) });
            assert_eq!(protection(resource_type, &path.parse().unwrap(), &[]), expected, "{resource_type} {path}");
        }
    }
}
