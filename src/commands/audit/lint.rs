//! The findings about single entries of one list.

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};

use crate::config::schema::Refusal;
use crate::config::terraform::{Entry, Evidence, Part, Repair};
use crate::engine::{Action, Advice, Candidate, Cause, EntryFault, Grounds, Proposal, SuggestedCommand};
use crate::language::edit::Argument;
use crate::language::lifecycle::Lifecycle;
use crate::language::syntax::{AttrPath, PathSet, Step};
use crate::rules::{Check, Decision};
use crate::write::{EntryRepair, Operation};

struct Flaw {
    check: Check,
    fault: EntryFault,
    cure: FlawCure,
}

enum FlawCure {
    Drop,
    Respell(AttrPath),
    ByHand(Decision),
}

/// `added` are the entries that the same run adds to the list in force.
pub fn propose<'a>(candidate: Candidate<'_, 'a>, part: Part<'a>, added: &PathSet) -> Vec<Proposal> {
    // Nobody can act on a fault in someone else's list, or in our copy of it.
    if !candidate.view.is_users(part) || !candidate.view.file(part).is_reported {
        return Vec::new();
    }
    let entries = part.list().entries();
    let mut first_seen: HashMap<AttrPath, usize> =
        entries.iter().enumerate().rev().map(|(position, entry)| (entry.path.clone(), position)).collect();
    let mut groups: IndexMap<(&str, bool), Vec<(usize, Flaw)>> = IndexMap::new();
    let mut dropped = Vec::new();
    let is_in_force = part.file_index == candidate.resource.list_part().file_index;
    for (position, entry) in entries.iter().enumerate() {
        // The next run would only call it redundant.
        if is_in_force && added.has_parent_of(&entry.path) {
            continue;
        }
        let Some(mut flaw) = redundancy(entry, position, &first_seen).or_else(|| flaw(candidate, entry)) else {
            continue;
        };
        if let FlawCure::Respell(right) = &flaw.cure
            && *first_seen.entry(right.clone()).or_insert(position) != position
        {
            flaw.cure = FlawCure::Drop;
        }
        if matches!(flaw.cure, FlawCure::Drop) {
            dropped.push(position);
        }
        groups.entry((flaw.check.id, matches!(flaw.cure, FlawCure::ByHand(_)))).or_default().push((position, flaw));
    }
    let uncovering =
        candidate.uncovering(|other| if other.file_index == part.file_index { dropped.clone() } else { Vec::new() });

    let proposal = |flaws: Vec<(usize, Flaw)>| {
        let (check, subject) = (flaws[0].1.check, candidate.view.subject_at(part));
        let listed = Lifecycle::ignoring(flaws.iter().map(|(position, _)| entries[*position].path.clone()).collect());
        let action = uncovering.clone().map_or_else(|| repair(candidate, part, &flaws), Action::decide);
        let grounds =
            Grounds { attribute: Some(candidate.view.place(part, &entries[flaws[0].0].span)), ..Grounds::default() };
        let faults = flaws.into_iter().map(|(position, flaw)| (entries[position].path.clone(), flaw.fault));
        Proposal {
            grounds,
            ..Proposal::new(candidate.view.id, check, subject, listed, Cause::Entries(faults.collect()), action)
        }
    };
    groups.into_values().map(proposal).collect()
}

fn redundancy(entry: &Entry, position: usize, first_seen: &HashMap<AttrPath, usize>) -> Option<Flaw> {
    let mut parents = (1..entry.path.steps().len()).map(|length| entry.path.prefix(length));
    let fault = match parents.find(|parent| first_seen.contains_key(parent)) {
        Some(parent) => EntryFault::Under(parent),
        None if first_seen.get(&entry.path) != Some(&position) => EntryFault::Twice,
        None => return None,
    };
    Some(Flaw { check: Check::REDUNDANT_ENTRY, fault, cure: FlawCure::Drop })
}

fn flaw(candidate: Candidate, entry: &Entry) -> Option<Flaw> {
    let (Candidate { module, resource, .. }, path) = (candidate, &entry.path);
    let refusal = match module.evidence(resource, path) {
        Evidence::Refused(refusal) if module.is_certainly_refused(resource, path) => refusal,
        _ if entry.is_quoted => {
            return Some(Flaw {
                check: Check::QUOTED_ENTRY,
                fault: EntryFault::Quoted,
                cure: FlawCure::Respell(path.clone()),
            });
        }
        _ => return None,
    };
    let repair = module.repair(resource, &refusal);
    let is_needless = repair == Repair::LeaveOut;
    let by_hand = FlawCure::ByHand(Decision::Repair(repair));
    let (check, fault, cure) = match refusal {
        Refusal::ComputedOnly(_) => (Check::REDUNDANT_ENTRY, EntryFault::Computed, FlawCure::Drop),
        Refusal::WildcardKey(_) => (Check::INEFFECTIVE_ENTRY, EntryFault::IgnoresNothing, by_hand),
        Refusal::Misspelt { right, terraform_rejects: false, .. } if has_only_keys_as_names(path, &right) => {
            let cure = match candidate.protection(&right, None) {
                _ if is_needless => FlawCure::Drop,
                Some(protected) => FlawCure::ByHand(Decision::WouldHide { right, protected }),
                None => FlawCure::Respell(right),
            };
            (Check::INEFFECTIVE_ENTRY, EntryFault::IgnoresNothing, cure)
        }
        Refusal::Misspelt { terraform_rejects: false, .. } | Refusal::KeyOfObject { .. } => {
            (Check::INEFFECTIVE_ENTRY, EntryFault::Misread, by_hand)
        }
        refusal => (Check::UNKNOWN_ATTRIBUTE, EntryFault::Rejected(refusal), by_hand),
    };
    Some(Flaw { check, fault, cure })
}

/// A key that is written as a name ignores nothing. Other spellings may ignore more than they say.
fn has_only_keys_as_names(written: &AttrPath, right: &AttrPath) -> bool {
    let became_key = |(written, right): (&Step, &Step)| written == right || matches!(right, Step::Key(_));
    right.steps().len() == written.steps().len() && written.steps().iter().zip(right.steps()).all(became_key)
}

fn repair(candidate: Candidate, part: Part, flaws: &[(usize, Flaw)]) -> Action {
    let mut repairs = Vec::new();
    for &(position, ref flaw) in flaws {
        let respelled = match &flaw.cure {
            FlawCure::ByHand(decision) => return Action::decide(by_hand(candidate, part, flaws, decision)),
            FlawCure::Drop => None,
            FlawCure::Respell(right) => Some(right.clone()),
        };
        repairs.push(EntryRepair { position, entry: part.list().entries()[position].path.clone(), respelled });
    }
    Action::Change(vec![candidate.target(part).change(Argument::IGNORE_CHANGES, Operation::Repair(repairs), None)])
}

/// The command takes the entries out. If each has one right spelling, it adds those first.
fn by_hand(candidate: Candidate, part: Part, flaws: &[(usize, Flaw)], first: &Decision) -> Advice {
    let file = candidate.view.subject_at(part).place.file;
    let edit = |paths| candidate.suggested_edit_in(&file, Lifecycle::ignoring(paths));
    let wrong = edit(flaws.iter().map(|(position, _)| part.list().entries()[*position].path.clone()).collect());
    let spelling = |(_, flaw): &(usize, Flaw)| match &flaw.cure {
        FlawCure::ByHand(Decision::Repair(Repair::Respell(right))) => Some(right.clone()),
        _ => None,
    };
    match flaws.iter().map(spelling).collect::<Option<IndexSet<_>>>() {
        Some(right) => {
            let right: Vec<_> = right.into_iter().collect();
            Advice::with(Decision::Respell(right.clone()), SuggestedCommand::Replace { wrong, right: edit(right) })
        }
        None => Advice::with(first.clone(), SuggestedCommand::Remove(wrong)),
    }
}
