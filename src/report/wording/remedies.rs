//! What is written for a finding, or what to do instead.

use super::words::Words;
use crate::engine::{Finding, Remedy};
use crate::language::lifecycle::{Lifecycle, spelled};
use crate::report::model::{capitalized, request};
use crate::write::{Change, Destination, EntryRepair, Obstacle, Operation, Route, TargetKind};

impl Words<'_> {
    /// `list` is the finding's paths.
    pub(super) fn remedy(self, finding: &Finding, list: &str) -> String {
        match &finding.remedy {
            Remedy::Write(changes, route) => self.written(changes, route, &finding.lifecycle, list),
            Remedy::CannotWrite(_, obstacle @ Obstacle::ValueLeftOut(..)) => {
                format!("To adopt it: {}", self.obstacle(obstacle))
            }
            Remedy::CannotWrite(changes, obstacle) if changes.iter().any(Change::adds_something) => {
                format!("To {}: {}", request(&finding.lifecycle), self.obstacle(obstacle))
            }
            Remedy::CannotWrite(_, obstacle) => format!("To make this change: {}", self.obstacle(obstacle)),
            Remedy::Decide(advice) => self.decision(&advice.decision, &finding.rule_or_check, list),
        }
    }

    fn written(self, changes: &[Change], route: &Route, lifecycle: &Lifecycle, list: &str) -> String {
        let first = match changes.first() {
            Some(Change::Argument(first)) => first,
            Some(Change::RefreshOverride) => return "Refresh the override.".to_owned(),
            Some(Change::DeleteGenerateBlock(_)) => {
                return "Delete the unit's own block. The included one does the same.".to_owned();
            }
            Some(Change::ClearCaches) => {
                return "Delete it from the cache, so that edits show in plans again.".to_owned();
            }
            None => return self.added(changes, route, lifecycle, list),
        };
        let is_provider = matches!(first.block.kind, TargetKind::Provider { .. });
        match &first.operation {
            _ if matches!(first.block.kind, TargetKind::Value { .. }) => {
                "Write the real value into the code.".to_owned()
            }
            Operation::Add(_) if is_provider => format!("Ignore {list} through the provider's ignore_tags."),
            Operation::Remove(_) if is_provider => format!("Take {list} out of the provider's ignore_tags."),
            Operation::Add(_) | Operation::Set(_) => self.added(changes, route, lifecycle, list),
            Operation::Repair(repairs) => repairs.iter().map(repair).collect::<Vec<_>>().join(" "),
            Operation::Remove(_) | Operation::LeaveOut(_) | Operation::Unset => {
                match (list, spelled(&lifecycle.set).as_str()) {
                    (_, "") => format!("Take {list} out of ignore_changes."),
                    ("", flags) => format!("Take {flags} out of lifecycle."),
                    (_, flags) => format!("Take {list} out of ignore_changes, and {flags} out of lifecycle."),
                }
            }
        }
    }

    /// It names the destination that is furthest from the resource's own block.
    fn added(self, changes: &[Change], route: &Route, lifecycle: &Lifecycle, list: &str) -> String {
        let asked = || capitalized(&request(lifecycle));
        let through = |destination: &Destination| match destination {
            Destination::UnitOverride | Destination::Installed => Some("an override".to_owned()),
            Destination::SharedOverride(file) => Some(format!("the shared override in {}", self.path(file))),
            Destination::Vendored(copy) => Some(format!("an override in the copy {}", self.path(copy))),
            Destination::InPlace | Destination::GenerateBlock | Destination::Cache => None,
        };
        if let Some(through) = route.destinations.iter().find_map(through) {
            return format!("{} through {through}.", asked());
        }
        let mut blocks =
            changes.iter().filter_map(Change::argument).map(|change| &change.block).zip(&route.destinations);
        let other = blocks.find(|(block, _)| matches!(block.kind, TargetKind::Resource { is_own: false, .. }));
        match (
            other.and_then(|(block, destination)| Some((&block.member()?.file.name.full, destination))),
            lifecycle.set.is_empty(),
        ) {
            (None, true) => format!("Add {list} to ignore_changes."),
            (None, false) => format!("{} in its lifecycle block.", asked()),
            (Some((file, Destination::GenerateBlock)), true) => {
                format!("Add {list} to the list in the generated {file}, which is the one that Terraform uses.")
            }
            (Some((file, _)), true) => {
                format!("Add {list} to the list in {file}, which is the one that Terraform uses.")
            }
            (Some((file, _)), false) => format!("{}. The values that Terraform uses come from {file}.", asked()),
        }
    }
}

fn repair(repair: &EntryRepair) -> String {
    match &repair.respelled {
        Some(right) => format!("Write {right}."),
        None => format!("Take {} out.", repair.entry),
    }
}
