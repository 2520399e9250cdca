//! `audit`: what is in force, and what a clean plan would keep quiet about.

mod calls;
mod faults;
mod hiding;
mod imports;
mod inventory;
mod lint;
mod obsolete;
mod override_files;
mod repaired;

use crate::engine::{
    Action, Analysis, Candidate, Cause, Command, Log, Outcome, Proposal, Proposals, Run, Undeclared, each_resource,
    leftovers_in_units,
};
use crate::language::lifecycle::Lifecycle;
use crate::language::syntax::PathSet;
use crate::rules::{Check, Decision};
use crate::write::{Mode, StaleOverrides};

pub use calls::lint_calls;
pub(super) use faults::entries_that_do_not_work;
pub(super) use imports::note_scale_sets;
pub use inventory::{Inventory, ListedSetting};

pub struct Audit;

impl Audit {
    pub fn run(&self, run: Run) -> Outcome<Inventory> {
        let mut outcome = run.execute(self);
        if run.mode == Mode::Write {
            repaired::bring_up_to_date(&mut outcome.output.entries, &outcome.changes);
        }
        outcome
    }
}

impl Command for Audit {
    type Output = Inventory;

    const STALE_OVERRIDES: StaleOverrides = StaleOverrides::Leave;

    fn propose(&self, analysis: &Analysis, log: &mut Log) -> (Proposals, Inventory) {
        let (mut proposals, parts) = each_resource(analysis, Undeclared::Include, log, on_resource);
        proposals.all.extend(leftovers_in_units(analysis, log));
        proposals.all.extend(lint_calls(analysis, log));
        note_scale_sets(analysis, log);
        let mut inventory = Inventory::default();
        for part in parts {
            inventory.entries.extend(part.entries);
            inventory.settings.extend(part.settings);
            inventory.has_imports |= part.has_imports;
        }
        (proposals, inventory)
    }
}

fn on_resource(candidate: Candidate, inventory: &mut Inventory, log: &mut Log) -> Vec<Proposal> {
    let mut proposals = faults::of_entries(candidate, &PathSet::default());
    inventory::list_entries(candidate, &proposals, inventory);
    if candidate.resource.ignored().is_all() {
        let action = Action::decide(Decision::ListAttributes);
        let proposal = candidate.propose(Check::IGNORES_ALL, Lifecycle::default(), Cause::IgnoresAll, action);
        proposals.push(Proposal { grounds: candidate.grounds_in_list(None), ..proposal });
    }
    inventory::list_settings(candidate, inventory);
    proposals.extend(override_files::dropped_arguments(candidate));

    proposals.extend(imports::undeclared(candidate, &mut inventory.has_imports, log));
    proposals
}
