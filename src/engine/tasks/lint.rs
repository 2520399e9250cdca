//! The audit's findings about single entries of one list.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use super::proposal::{Action, Candidate, Proposal};
use crate::edit::ListEdit;
use crate::engine::folder::Role;
use crate::rules::{Check, protection};
use crate::schema::Refusal;
use crate::syntax::{AttrPath, Step, joined};
use crate::terraform::{Entry, Evidence, Part};

struct Fault {
    check: Check,
    message: String,
    repair: Repair,
}

enum Repair {
    Drop,
    Respell(AttrPath),
    /// With what to do.
    ByHand(String),
}

pub(super) fn propose<'a>(candidate: Candidate<'_, 'a>, part: Part<'a>) -> Vec<Proposal<'a>> {
    // Nobody can act on a fault in someone else's list, or in our copy of it.
    if !matches!(candidate.role(part), Role::Own | Role::Locked(_) | Role::Handwritten(_)) {
        return Vec::new();
    }
    let entries = part.list().entries();
    let mut first_seen: HashMap<AttrPath, usize> =
        entries.iter().enumerate().rev().map(|(position, entry)| (entry.path.clone(), position)).collect();
    let mut groups: IndexMap<(&str, bool), Vec<(usize, Fault)>> = IndexMap::new();
    for (position, entry) in entries.iter().enumerate() {
        let Some(mut fault) = redundancy(entry, position, &first_seen).or_else(|| fault(candidate, entry)) else {
            continue;
        };
        if let Repair::Respell(right) = &fault.repair
            && *first_seen.entry(right.clone()).or_insert(position) != position
        {
            fault.repair = Repair::Drop;
        }
        groups.entry((fault.check.id, matches!(fault.repair, Repair::ByHand(_)))).or_default().push((position, fault));
    }
    let dropped: Vec<_> = groups
        .values()
        .flatten()
        .filter(|(_, fault)| matches!(fault.repair, Repair::Drop))
        .map(|(position, _)| *position)
        .collect();
    let uncovered =
        candidate.uncovered(|other| if other.file_index == part.file_index { dropped.clone() } else { Vec::new() });

    let proposal = |((id, _), faults): ((&str, bool), Vec<(usize, Fault)>)| {
        let action = match &uncovered {
            Some((other, paths)) => Action::Manual(format!(
                "Emptying this list would put {} in force, which {} lists. Edit both by hand.",
                joined(paths),
                other.file.name.full
            )),
            None => repair(part, &faults),
        };
        let paths = faults.iter().map(|(position, _)| entries[*position].path.clone()).collect();
        let messages: IndexSet<_> = faults.into_iter().map(|(_, fault)| fault.message).collect();
        Proposal { at: Some(part), ..Proposal::new(id, paths, Vec::from_iter(messages).join(" "), action) }
    };
    groups.into_iter().map(proposal).collect()
}

fn redundancy(entry: &Entry, position: usize, first_seen: &HashMap<AttrPath, usize>) -> Option<Fault> {
    let path = &entry.path;
    let message = match (1..path.steps().len())
        .map(|length| path.prefix(length))
        .find(|parent| first_seen.contains_key(parent))
    {
        Some(parent) => format!("{path} is under {parent}, which is listed too."),
        None => (first_seen.get(path) != Some(&position)).then(|| format!("{path} is listed twice."))?,
    };
    Some(Fault { check: Check::REDUNDANT_ENTRY, message, repair: Repair::Drop })
}

fn fault(candidate: Candidate, entry: &Entry) -> Option<Fault> {
    let (Candidate { module, resource, .. }, path) = (candidate, &entry.path);
    let refusal = match module.evidence(resource, path) {
        Evidence::Refused(refusal) if module.is_certainly_refused(resource, path) => refusal,
        _ if entry.is_quoted => {
            return Some(Fault {
                check: Check::QUOTED_ENTRY,
                message: format!("Quotes around {path} are deprecated."),
                repair: Repair::Respell(path.clone()),
            });
        }
        _ => return None,
    };
    let by_hand = Repair::ByHand(module.advice(resource, &refusal));
    let (check, message, repair) = match &refusal {
        Refusal::ComputedOnly(_) => (
            Check::REDUNDANT_ENTRY,
            format!("{path} is computed by the provider, so ignoring it has no effect."),
            Repair::Drop,
        ),
        Refusal::Misspelt { right, terraform_rejects: false, .. } => {
            // A key written as a name ignores nothing. Other spellings may ignore more than they say.
            let became_key = |(written, right): (&Step, &Step)| written == right || matches!(right, Step::Key(_));
            let is_only_a_key =
                right.steps().len() == path.steps().len() && path.steps().iter().zip(right.steps()).all(became_key);
            let (effect, repair) = if let Some(guarded) =
                protection(resource.resource_type(), right, &[]).filter(|_| is_only_a_key)
            {
                (
                    "ignores nothing",
                    Repair::ByHand(format!("Take it out, or write {right}, which would hide changes to {guarded}.")),
                )
            } else if is_only_a_key {
                ("ignores nothing", Repair::Respell(right.clone()))
            } else {
                ("is misread, and may ignore more than it names", by_hand)
            };
            (Check::INEFFECTIVE_ENTRY, format!("{path} {effect}."), repair)
        }
        _ => (
            Check::UNKNOWN_ATTRIBUTE,
            format!("Terraform rejects {path} on {}: {refusal}.", resource.resource_type()),
            by_hand,
        ),
    };
    Some(Fault { check, message, repair })
}

fn repair<'a>(part: Part<'a>, faults: &[(usize, Fault)]) -> Action<'a> {
    let (mut edit, mut steps) = (ListEdit::default(), Vec::new());
    for (position, fault) in faults {
        match &fault.repair {
            Repair::ByHand(advice) => return Action::Manual(advice.clone()),
            Repair::Drop => {
                edit.dropped.insert(*position);
                steps.push(format!("Take {} out.", part.list().entries()[*position].path));
            }
            Repair::Respell(right) => {
                edit.respelled.insert(*position, right.to_string());
                steps.push(format!("Write {right}."));
            }
        }
    }
    Action::Edit { edits: vec![(part, edit)], help: steps.join(" ") }
}
