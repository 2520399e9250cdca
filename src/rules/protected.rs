//! Attributes whose outside changes Terraform should revert: secrets, firewalls, policies, keys and safeguards.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use super::query::ResourceQuery;
use super::rule::Level;
use super::selection::RuleSet;
use crate::language::secrets::{is_secret_name, words};
use crate::language::syntax::{AttrPath, Step};
use crate::language::wildcard::{Wildcard, any_matches};
use crate::plan::Difference;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProtectedTable {
    harmless: Vec<Wildcard>,
    descriptive: Vec<Wildcard>,
    unrelated_resources: Vec<Wildcard>,
    unrelated_names: Vec<Wildcard>,
    protect: IndexMap<String, ProtectedKind>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProtectedKind {
    attributes: Vec<Wildcard>,
    resources: Vec<Wildcard>,
    #[serde(default)]
    paths: Vec<Wildcard>,
}

const TABLE_TEXT: &str = include_str!("../../rules/protected/attributes.hcl");

static TABLE: LazyLock<Option<ProtectedTable>> = LazyLock::new(|| hcl::from_str(TABLE_TEXT).ok());

/// What an entry would hide changes to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Protected {
    Secret,
    /// Another kind, by its name in the table.
    Listed(&'static str),
    /// Something that a `sensitive` rule covers.
    Access,
    Everything,
}

/// The name of [`Protected::Secret`] in the table.
const SECRET: &str = "a secret";

fn normal(name: &str) -> String {
    words(name).join("_")
}

/// Whether the path leads through tags or labels.
fn is_bookkeeping(path: &AttrPath) -> bool {
    let mut names = path.steps().iter().filter_map(Step::name);
    TABLE.as_ref().is_some_and(|table| names.any(|name| any_matches(&table.harmless, &normal(name))))
}

impl ResourceQuery<'_, '_> {
    /// What an entry for the path would hide changes to. Every command asks this, and nothing else decides it.
    /// `change` is the change in a plan that the entry is for, at the path or below it.
    pub fn protection(self, rules: &RuleSet, path: &AttrPath, change: Option<&Difference>) -> Option<Protected> {
        let Some(change) = change else { return self.protection_at(rules, path, &[]) };
        let mut seen = [&change.inner_names[..], &change.setting_names].concat();
        // The whole of a block holds more than what changes in it now.
        if *path != change.path || change.needs_schema {
            seen.extend_from_slice(&change.steady_names);
        }
        let is_secret = change.is_sensitive || change.holds_a_secret && !is_bookkeeping(path);
        match self.protection_at(rules, path, &seen).or_else(|| self.protection_at(rules, &change.path, &seen)) {
            None | Some(Protected::Access) if is_secret => Some(Protected::Secret),
            protected => protected,
        }
    }

    /// `seen` are names that a plan shows inside the path, which a schema may not know.
    fn protection_at(self, rules: &RuleSet, path: &AttrPath, seen: &[String]) -> Option<Protected> {
        let resource_type = self.resource.resource_type();
        let member = self.module.shape(self.resource).and_then(|shape| shape.follow(path).ok());
        // An entry for a block hides all that the block can hold.
        let mut inner_names = seen.to_vec();
        inner_names.extend(member.into_iter().flat_map(|member| member.shape.inner_names()).map(str::to_owned));
        if let Some(protected) = protection_by_name(resource_type, path, &inner_names) {
            return Some(protected);
        }
        if member.is_some_and(|member| member.is_sensitive()) {
            return Some(Protected::Secret);
        }
        let mut sensitive = rules.about(resource_type).filter(|(rule, _)| rule.level == Level::Sensitive);
        let is_covered = !is_bookkeeping(path) && sensitive.any(|(rule, _)| rule.is_about(self, path));
        is_covered.then_some(Protected::Access)
    }
}

/// Hides the values of a change whose names say that it is a secret. A provider does not mark every secret as sensitive.
pub fn hide_named_secret(resource_type: &str, change: &mut Difference) {
    if protection_by_name(resource_type, &change.path, &change.inner_names) == Some(Protected::Secret) {
        change.hide_values();
    }
}

fn protection_by_name(resource_type: &str, path: &AttrPath, inner_names: &[String]) -> Option<Protected> {
    // A test keeps the table readable. If it were not, nothing could be called harmless.
    let Some(table) = TABLE.as_ref() else { return Some(Protected::Access) };
    let names: Vec<_> = path.steps().iter().filter_map(Step::name).map(normal).collect();
    let whole_path = format!("{resource_type}.{}", names.join("."));
    let is_harmless = is_bookkeeping(path);
    let inner_names: Vec<_> = inner_names.iter().map(|name| normal(name)).collect();
    let mut paths: Vec<_> = inner_names.iter().map(|name| format!("{whole_path}.{name}")).collect();
    paths.push(whole_path);
    let mut names = [names, inner_names].concat();
    names.retain(|name| !any_matches(&table.unrelated_names, &format!("{resource_type}.{name}")));
    let counts_by_type =
        !any_matches(&table.unrelated_resources, resource_type) && !any_matches(&table.descriptive, path.root());

    let is_named = |kind: &ProtectedKind| {
        counts_by_type && any_matches(&kind.resources, resource_type)
            || names.iter().any(|name| any_matches(&kind.attributes, name))
    };
    let guards = |kind: &ProtectedKind| {
        paths.iter().any(|path| any_matches(&kind.paths, path)) || !is_harmless && is_named(kind)
    };
    match table.protect.iter().find(|(_, kind)| guards(kind)) {
        Some((name, _)) if name == SECRET => Some(Protected::Secret),
        Some((name, _)) => Some(Protected::Listed(name)),
        None => (!is_harmless && names.iter().any(|name| is_secret_name(name))).then_some(Protected::Secret),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_parses() {
        hcl::from_str::<ProtectedTable>(TABLE_TEXT).unwrap();
    }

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
            ("aws_autoscaling_policy", "enabled", None),
            ("aws_appautoscaling_policy", "policy_type", None),
            ("aws_cloudfront_cache_policy", "default_ttl", None),
            ("google_monitoring_alert_policy", "conditions", None),
            ("google_vpc_access_connector", "max_instances", None),
            ("aws_s3_bucket_policy", "bucket", Some("an access policy")),
            ("azurerm_mssql_server_security_alert_policy", "state", Some("an access policy")),
            ("azurerm_app_configuration_key", "etag", None),
            ("azurerm_app_configuration_key", "value", Some("a secret")),
            ("aws_kms_key", "description", None),
            ("aws_kms_key", "is_enabled", Some("a key")),
            ("aws_lambda_function", "logging_config[0].log_format", None),
            ("aws_cloudfront_distribution", "logging_config[0].bucket", Some("a safeguard")),
            ("aws_bedrockagent_prompt", "variant[0].max_tokens", None),
            ("aws_instance", "metadata_options[0].http_tokens", Some("a secret")),
            ("azurerm_cosmosdb_mongo_collection", "shard_key", None),
            ("aws_sqs_queue", "visibility_timeout_seconds", None),
        ] {
            let expected =
                expected.map(|name| if name == SECRET { Protected::Secret } else { Protected::Listed(name) });
            assert_eq!(
                protection_by_name(resource_type, &path.parse().unwrap(), &[]),
                expected,
                "{resource_type} {path}"
            );
        }
    }
}
