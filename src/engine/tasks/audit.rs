//! `audit`: what is in force, and what a clean plan would keep quiet about.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::lint;
use super::proposal::{Action, Candidate, Proposal};
use crate::outcome::{ListedEntry, Note, Outcome};
use crate::plan::Plan;
use crate::rules::{Check, protection};
use crate::syntax::{AttrPath, joined};
use crate::terraform::IgnoreList;

/// The provider takes these from its own configuration, which a rebuild has too.
const FROM_THE_PROVIDER: [&str; 3] = ["region", "project", "timeouts"];

pub(super) fn propose<'a>(
    candidate: Candidate<'_, 'a>,
    plan: Option<&Plan>,
    outcome: &mut Outcome,
) -> Vec<Proposal<'a>> {
    list_entries(candidate, outcome);
    let mut proposals: Vec<_> = candidate.resource.parts().flat_map(|part| lint::propose(candidate, part)).collect();
    proposals.extend(ignores_all(candidate));
    proposals.extend(shadowed(candidate));
    proposals.extend(plan.and_then(|plan| undeclared(candidate, plan, outcome)));
    proposals
}

fn list_entries(candidate: Candidate, outcome: &mut Outcome) {
    let Candidate { folder, module, resource, .. } = candidate;
    let holder = resource.holder();
    let entry = |span, path, hides| ListedEntry {
        place: folder.member(holder).place(span),
        address: folder.address(resource.first),
        path,
        hides,
    };
    match holder.list() {
        IgnoreList::All(span) => outcome.entries.push(entry(span, "all".to_owned(), Some("every change"))),
        IgnoreList::Entries(entries) => outcome.entries.extend(entries.iter().map(|each| {
            let is_sensitive = || {
                module
                    .shape(resource)
                    .and_then(|shape| shape.follow(&each.path).ok())
                    .is_some_and(|member| member.is_sensitive())
            };
            let hides =
                protection(resource.resource_type(), &each.path, &[]).or_else(|| is_sensitive().then_some("a secret"));
            entry(&each.span, each.path.to_string(), hides)
        })),
    }
}

fn ignores_all<'a>(candidate: Candidate<'_, 'a>) -> Option<Proposal<'a>> {
    let help = "List the attributes that really drift, so that the rest is managed again.".to_owned();
    let message = "Terraform creates and destroys this resource, but never applies a change to it.";
    candidate
        .resource
        .ignored()
        .is_all()
        .then(|| Proposal::new(Check::IGNORES_ALL.id, Vec::new(), message, Action::Manual(help)))
}

fn shadowed<'a>(candidate: Candidate<'_, 'a>) -> Option<Proposal<'a>> {
    let resource = candidate.resource;
    let holder = resource.holder();
    let others = resource.parts().filter(|part| part.file_index != holder.file_index);
    let dropped: IndexSet<_> =
        others.flat_map(|part| part.list().paths()).filter(|path| !holder.list().covers(path)).cloned().collect();
    let (list, winner) = (joined(&dropped), &holder.file.name.full);
    let message = format!("The list in {winner} replaces the earlier one, so {list} is no longer ignored.");
    let help = format!("Repeat {list} in {winner}, or take it out of the list that is replaced.");
    (!dropped.is_empty())
        .then(|| Proposal::new(Check::SHADOWED_ENTRY.id, dropped.into_iter().collect(), message, Action::Manual(help)))
}

fn undeclared<'a>(candidate: Candidate<'_, 'a>, plan: &Plan, outcome: &mut Outcome) -> Option<Proposal<'a>> {
    let Candidate { folder, module, resource, .. } = candidate;
    let imported: Vec<_> =
        plan.instances(&folder.calls, resource.address()).into_iter().filter(|instance| instance.is_imported).collect();
    imported.first()?;
    let Some(shape) = module.shape(resource) else {
        let message = format!(
            "No schema covers {}, so its imported values were not checked. Pass --schema.",
            resource.resource_type()
        );
        outcome.notes.push(Note { place: Some(candidate.place()), message });
        return None;
    };
    let filled = imported.iter().flat_map(|instance| plan.filled_attributes(instance));
    let left_out = filled.filter_map(|(name, holds_blocks)| {
        let (member, path) =
            (shape.member(&name).filter(|member| !member.is_computed_only())?, AttrPath::attribute(&name));
        // Any other argument that is left out takes its default, in a rebuild as well.
        let survives_only_in_state =
            member.is_optional_and_computed() || holds_blocks || resource.ignored().covers(&path);
        (survives_only_in_state
            && !FROM_THE_PROVIDER.contains(&name.as_str())
            && module.lookup(resource, &path).is_empty())
        .then_some(path)
    });
    let paths = Vec::from_iter(left_out.collect::<BTreeSet<_>>());
    let message =
        format!("The import keeps {}, which the block does not set. A rebuild would get other values.", joined(&paths));
    let help = "Set the ones that matter in the block. `terraform state show` prints their values.".to_owned();
    (!paths.is_empty()).then(|| Proposal::new(Check::UNDECLARED_VALUE.id, paths, message, Action::Manual(help)))
}
