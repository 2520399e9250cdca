//! What is wrong with the entries of one resource. `audit` reports all of it, and `check` the entries that do not work.

use super::{lint, obsolete, override_files};
use crate::engine::{Action, Advice, Candidate, Proposal, SuggestedCommand};
use crate::language::syntax::PathSet;
use crate::rules::{Check, Decision};
use crate::write::{Change, Operation};

/// The other faults are matters of tidiness.
const NOT_WORKING: [Check; 4] =
    [Check::INEFFECTIVE_ENTRY, Check::UNKNOWN_ATTRIBUTE, Check::SHADOWED_ENTRY, Check::OBSOLETE_ENTRY];

/// `added` are the entries that the same run adds to the list in force.
pub(super) fn of_entries(candidate: Candidate, added: &PathSet) -> Vec<Proposal> {
    let with_entries = candidate.resource.parts().filter(|part| !part.list().entries().is_empty());
    let mut proposals = Vec::new();
    for part in with_entries {
        proposals.extend(lint::propose(candidate, part, added));
    }
    proposals.extend(override_files::shadowed(candidate, added));
    proposals.extend(obsolete::propose(candidate));
    proposals
}

/// None of them is written, because an entry that is repaired starts to hide something. `others` are the run's other
/// proposals for the resource.
pub fn entries_that_do_not_work(candidate: Candidate, others: &[Proposal]) -> Vec<Proposal> {
    if candidate.resource.parts().all(|part| part.list().entries().is_empty()) {
        return Vec::new();
    }
    let adding = others.iter().filter(|other| other.adds_something() && !candidate.is_silenced(&other.rule_or_check));
    let mut proposals = of_entries(candidate, &adding.flat_map(|other| &other.lifecycle.paths).collect());
    proposals.retain(|proposal| NOT_WORKING.iter().any(|check| check.id == proposal.rule_or_check.id()));
    // A newer provider may have the attribute. That is worth a look in an audit, and no reason to fail a check.
    proposals.retain(|proposal| {
        proposal.rule_or_check.id() != Check::UNKNOWN_ATTRIBUTE.id
            || !candidate.module.is_newer_than_index(candidate.resource)
    });
    for proposal in proposals.iter_mut().filter(|proposal| !proposal.changes().is_empty()) {
        let mut right = Vec::new();
        for change in proposal.changes().iter().filter_map(Change::argument) {
            if let Operation::Repair(repairs) = &change.operation {
                right.extend(repairs.iter().filter_map(|repair| repair.respelled.clone()));
            }
        }
        let path = candidate.suggested_edit_in(&proposal.subject.place.file, proposal.lifecycle.clone()).file;
        proposal.action =
            Action::decide(Advice::with(Decision::RepairInAudit(right), SuggestedCommand::AuditFix(path)));
    }
    proposals
}
