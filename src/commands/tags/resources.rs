//! `--tag` on a resource whose provider has no `ignore_tags`: an entry for that one key.

use crate::commands::request::EditRequest;
use crate::config::terraform::{Evidence, TagKey, Truth};
use crate::config::version::VersionRange;
use crate::engine::{Action, Candidate, Cause, Log, NoteKind, Place, Proposal};
use crate::language::lifecycle::Lifecycle;
use crate::language::syntax::{AttrPath, Step};
use crate::rules::{Check, Decision};

/// Azure Policy tags what Resource Manager manages. These lie inside a service, and have tags of their own.
const INSIDE_A_SERVICE: [&str; 9] = [
    "azurerm_app_configuration_feature",
    "azurerm_app_configuration_key",
    "azurerm_key_vault_certificate",
    "azurerm_key_vault_key",
    "azurerm_key_vault_managed_hardware_security_module_key",
    "azurerm_key_vault_managed_storage_account",
    "azurerm_key_vault_managed_storage_account_sas_token_definition",
    "azurerm_key_vault_secret",
    "azurerm_log_analytics_saved_search",
];

/// The `labels` of these configure the resource.
const LABELS_ARE_SETTINGS: [&str; 2] = ["google_cloud_identity_group", "google_monitoring_notification_channel"];

/// The maps in nested blocks that an object of its own in the cloud has its tags in: the type, the block, and the map.
/// The provider reads all keys of these back, whatever its version.
const NESTED: [(&str, &str, &str); 5] = [
    ("azurerm_container_registry", "georeplications", "tags"),
    ("google_compute_instance", "boot_disk[0].initialize_params", "labels"),
    ("google_container_cluster", "node_config", "resource_labels"),
    ("google_container_node_pool", "node_config", "resource_labels"),
    ("google_sql_database_instance", "settings", "user_labels"),
];

/// The entries that `remove --tag` takes out.
pub fn paths(candidate: Candidate, edit: &EditRequest) -> Vec<AttrPath> {
    let each_map =
        |tag| [own_maps(candidate, tag), nested_maps(candidate)].concat().into_iter().map(move |map| key(&map, tag));
    tags(candidate, edit).iter().flat_map(each_map).collect()
}

/// Returns the paths that may be added, and the findings for the others.
pub fn vetted(
    candidate: Candidate,
    edit: &EditRequest,
    reason: Option<&String>,
    log: &mut Log,
) -> (Vec<AttrPath>, Vec<Proposal>) {
    let (resource, mut paths, mut proposals) = (candidate.resource, Vec::new(), Vec::new());
    let is_named = candidate.patterns(&edit.resources).any(|pattern| pattern.resource_type.is_exact());
    if !edit.tags.is_empty() && !is_named && INSIDE_A_SERVICE.contains(&resource.resource_type()) {
        log.note(None, NoteKind::TagsOfItsOwn);
        return (paths, proposals);
    }
    let mut is_unknown = false;
    for tag in tags(candidate, edit) {
        let mut maps = own_maps(candidate, tag);
        if keeps_foreign_labels(candidate) {
            log.note(None, NoteKind::GoogleLabels);
            maps.clear();
        }
        maps.extend(nested_maps(candidate));
        let has_entry = maps.iter().any(|map| resource.ignores(&key(map, tag)));
        maps.retain(|map| !resource.ignores(&key(map, tag)));
        let evidence = |map: &AttrPath| candidate.module.evidence(resource, &map.join([Step::Key("key".to_owned())]));
        let judged: Vec<_> = maps.iter().map(|map| (map, evidence(map))).collect();
        is_unknown |= !has_entry && !judged.is_empty() && judged.iter().all(|(_, each)| matches!(each, Evidence::None));
        for (map, _) in judged.into_iter().filter(|(_, evidence)| matches!(evidence, Evidence::Exists)) {
            let decision = if tag.to_string().contains('*') {
                Decision::LiteralStar
            } else if candidate.query().keys_in_some_use(map).contains(&tag.text) {
                let Place { file, location } = candidate.place();
                Decision::SetsTag { file, line: location.line, by_provider: false }
            } else {
                paths.push(key(map, tag));
                continue;
            };
            let (lifecycle, cause) = (Lifecycle::ignoring(vec![key(map, tag)]), Cause::Asked(reason.cloned()));
            proposals.push(candidate.propose(Check::ADD, lifecycle, cause, Action::decide(decision)));
        }
    }
    if is_unknown && candidate.module.is_provider_indexed(resource) {
        candidate.report_unjudged(log);
    } else if is_unknown {
        log.skipped_types.insert(resource.resource_type().to_owned());
    }
    (paths, proposals)
}

/// The tags of the request that are entries on this resource. With `--resource`, that goes for AWS too.
fn tags<'e>(candidate: Candidate, edit: &'e EditRequest) -> &'e [TagKey] {
    let is_for_provider = || edit.resources.is_empty() && candidate.module.provider(candidate.resource).source.is_aws();
    if edit.tags.is_empty() || is_for_provider() { &[] } else { &edit.tags }
}

fn key(map: &AttrPath, tag: &TagKey) -> AttrPath {
    map.join([Step::Key(tag.to_string())])
}

/// Where a resource of this provider may have the tag. A type has one of them at most.
fn own_maps(candidate: Candidate, tag: &TagKey) -> Vec<AttrPath> {
    let Candidate { module, resource, .. } = candidate;
    let maps: &[&str] = match module.provider(resource).source.name.trim_end_matches("-beta") {
        "google" if LABELS_ARE_SETTINGS.contains(&resource.resource_type()) => &["user_labels"],
        "google"
            if ["google_cloud_run_service", "google_cloud_run_domain_mapping"].contains(&resource.resource_type()) =>
        {
            &["metadata[0].labels"]
        }
        "google" => &["labels", "resource_labels", "user_labels"],
        // Only a defined tag has a dot, which follows its namespace.
        "oci" if tag.text.contains('.') => &["defined_tags"],
        "oci" => &["freeform_tags"],
        _ => &["tags"],
    };
    maps.iter().filter_map(|map| map.parse().ok()).collect()
}

/// One for each such block that the resource has.
fn nested_maps(candidate: Candidate) -> Vec<AttrPath> {
    let (Candidate { module, resource, .. }, mut maps) = (candidate, Vec::new());
    for (_, block, map) in NESTED.iter().filter(|(of_type, ..)| *of_type == resource.resource_type()) {
        let Ok(block) = block.parse::<AttrPath>() else { continue };
        let written = module.lookup(resource, &block).into_iter().filter(|found| found.exists != Truth::False);
        for (index, _) in (0..).zip(written) {
            maps.push(block.join([Step::Index(index), Step::Attr((*map).to_owned())]));
        }
    }
    maps
}

/// From version 5, the google provider keeps the labels of others in `effective_labels`, on the types that have that.
fn keeps_foreign_labels(candidate: Candidate) -> bool {
    let Candidate { module, resource, .. } = candidate;
    let provider = module.provider(resource);
    if provider.source.name.trim_end_matches("-beta") != "google" {
        return false;
    }
    let is_old = |versions: &VersionRange| VersionRange::parse(">= 5.0.0").is_some_and(|new| !new.overlaps(*versions));
    let has_them = module.shape(resource).is_none_or(|shape| {
        shape.member("effective_labels").is_some() || resource.resource_type().starts_with("google_cloud_run_")
    });
    has_them && !provider.by_configuration.iter().any(is_old)
}
