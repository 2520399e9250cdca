//! What override files lose: arguments that Terraform drops from them, and the lists that they replace.

use indexmap::IndexSet;

use crate::config::terraform::Part;
use crate::engine::{Action, Advice, Candidate, Cause, Proposal, Subject, SuggestedCommand};
use crate::language::edit::Argument;
use crate::language::lifecycle::Lifecycle;
use crate::language::syntax::PathSet;
use crate::rules::{Check, Decision};

const DROPPED_FROM_OVERRIDES: [&str; 2] = ["replace_triggered_by", "enabled"];

pub(super) fn dropped_arguments(candidate: Candidate) -> Vec<Proposal> {
    let (view, mut proposals) = (candidate.view, Vec::new());
    let is_users = |part: &Part| view.file(*part).is_reported && !candidate.is_someone_elses(*part);
    for part in candidate.resource.parts().filter(|part| part.file.name.is_override()).filter(is_users) {
        for name in DROPPED_FROM_OVERRIDES {
            let Some(argument) = Argument::lifecycle(name).find(part.block()) else {
                continue;
            };
            let subject = Subject { place: view.place(part, &argument.header()), ..view.subject_at(part) };
            let cause = Cause::DroppedArgument { name, file: part.file.name.full.clone() };
            let action = Action::decide(Decision::MoveToOwnBlock);
            proposals.push(Proposal::new(
                view.id,
                Check::INEFFECTIVE_OVERRIDE,
                subject,
                Lifecycle::default(),
                cause,
                action,
            ));
        }
    }
    proposals
}

pub(super) fn shadowed(candidate: Candidate, added: &PathSet) -> Option<Proposal> {
    let (resource, in_force) = (candidate.resource, candidate.resource.list_part());
    resource.overrides.first()?;
    let others = resource.parts().filter(|part| part.file_index != in_force.file_index);
    let removed = candidate.forced_out();
    let replaced: Vec<_> = others.flat_map(|part| part.list().paths()).collect();
    let all: PathSet = replaced.iter().copied().collect();
    // An entry that would be a finding in the other list is not worth repeating there.
    let dropped: IndexSet<_> = replaced
        .into_iter()
        .filter(|path| {
            !resource.ignores(path) && !added.covers(path) && !removed.contains(path) && !all.has_parent_of(path)
        })
        .filter(|path| !candidate.module.is_certainly_refused(resource, path))
        .cloned()
        .collect();
    dropped.first()?;
    let winner = in_force.file.name.full.clone();
    let lifecycle = Lifecycle::ignoring(dropped.into_iter().collect());
    let edit = candidate.suggested_edit_in(&candidate.view.subject_at(in_force).place.file, lifecycle.clone());
    let action = Action::decide(Advice::with(Decision::RepeatIn(winner.clone()), SuggestedCommand::Add(edit)));
    let grounds = candidate.grounds_in_list(lifecycle.paths.first());
    Some(Proposal {
        grounds,
        ..candidate.propose(Check::SHADOWED_ENTRY, lifecycle, Cause::Shadowed { winner }, action)
    })
}
