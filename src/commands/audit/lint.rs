//! The audit's findings about single entries of one list.

use foldhash::HashMap;
use indexmap::IndexMap;

use crate::config::schema::Refusal;
use crate::config::terraform::{Entry, Evidence, Part, Repair};
use crate::engine::candidate::Candidate;
use crate::engine::proposal::{Action, Cause, Decision, EntryFault, Proposal, RepairStep, RuleOrCheck};
use crate::language::edit::ListEdit;
use crate::language::lifecycle::LifecycleFlags;
use crate::language::syntax::{AttrPath, Step};
use crate::rules::Check;

struct Flaw {
    check: Check,
    fault: EntryFault,
    cure: Cure,
}

enum Cure {
    Drop,
    Respell(AttrPath),
    ByHand(Decision),
}

pub fn propose<'a>(candidate: Candidate<'_, 'a>, part: Part<'a>) -> Vec<Proposal> {
    // Nobody can act on a fault in someone else's list, or in our copy of it.
    let file = candidate.view.file(part);
    if !file.is_users || !file.is_reported {
        return Vec::new();
    }
    let entries = part.list().entries();
    let mut first_seen: HashMap<AttrPath, usize> =
        entries.iter().enumerate().rev().map(|(position, entry)| (entry.path.clone(), position)).collect();
    let mut groups: IndexMap<(&str, bool), Vec<(usize, Flaw)>> = IndexMap::new();
    let mut dropped = Vec::new();
    for (position, entry) in entries.iter().enumerate() {
        let Some(mut flaw) = redundancy(entry, position, &first_seen).or_else(|| flaw(candidate, entry)) else {
            continue;
        };
        if let Cure::Respell(right) = &flaw.cure
            && *first_seen.entry(right.clone()).or_insert(position) != position
        {
            flaw.cure = Cure::Drop;
        }
        if matches!(flaw.cure, Cure::Drop) {
            dropped.push(position);
        }
        groups.entry((flaw.check.id, matches!(flaw.cure, Cure::ByHand(_)))).or_default().push((position, flaw));
    }
    let uncovering =
        candidate.uncovering(|other| if other.file_index == part.file_index { dropped.clone() } else { Vec::new() });

    let proposal = |flaws: Vec<(usize, Flaw)>| Proposal {
        rule_or_check: RuleOrCheck::Check(flaws[0].1.check),
        sources: Vec::new(),
        set: LifecycleFlags::new(),
        subject: candidate.view.subject_at(part).into(),
        paths: flaws.iter().map(|(position, _)| entries[*position].path.clone()).collect(),
        action: uncovering.clone().map_or_else(|| repair(candidate, part, &flaws), Action::Decide),
        cause: Cause::Entries(
            flaws.into_iter().map(|(position, flaw)| (entries[position].path.clone(), flaw.fault)).collect(),
        ),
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
    Some(Flaw { check: Check::REDUNDANT_ENTRY, fault, cure: Cure::Drop })
}

fn flaw(candidate: Candidate, entry: &Entry) -> Option<Flaw> {
    let (Candidate { module, resource, .. }, path) = (candidate, &entry.path);
    let refusal = match module.evidence(resource, path) {
        Evidence::Refused(refusal) if module.is_certainly_refused(resource, path) => refusal,
        _ if entry.is_quoted => {
            return Some(Flaw {
                check: Check::QUOTED_ENTRY,
                fault: EntryFault::Quoted,
                cure: Cure::Respell(path.clone()),
            });
        }
        _ => return None,
    };
    let repair = module.repair(resource, &refusal);
    let is_needless = repair == Repair::LeaveOut;
    let by_hand = Cure::ByHand(Decision::Repair(repair));
    let (check, fault, cure) = match refusal {
        Refusal::ComputedOnly(_) => (Check::REDUNDANT_ENTRY, EntryFault::Computed, Cure::Drop),
        Refusal::WildcardKey(_) => (Check::INEFFECTIVE_ENTRY, EntryFault::IgnoresNothing, by_hand),
        Refusal::Misspelt { right, terraform_rejects: false, .. } if has_only_keys_as_names(path, &right) => {
            let cure = match candidate.protection(&right) {
                _ if is_needless => Cure::Drop,
                Some(protected) => Cure::ByHand(Decision::WouldHide { right, protected }),
                None => Cure::Respell(right),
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
    let (mut edit, mut steps) = (ListEdit::default(), Vec::new());
    for (position, flaw) in flaws {
        match &flaw.cure {
            Cure::ByHand(decision) => return Action::Decide(decision.clone()),
            Cure::Drop => {
                edit.dropped.insert(*position);
                steps.push(RepairStep::Drop(part.list().entries()[*position].path.clone()));
            }
            Cure::Respell(right) => {
                edit.respelled.insert(*position, right.to_string());
                steps.push(RepairStep::Respell(right.clone()));
            }
        }
    }
    Action::Repair(candidate.view.holder(part), edit, steps)
}
