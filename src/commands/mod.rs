//! What each command wants done to one resource.

pub mod add;
pub mod audit;
pub mod check;
pub mod init;
pub mod remove;
pub mod request;
pub mod settle;
pub mod tags;
#[cfg(test)]
mod tests;

use self::init::survey::surveyed_resource;
use self::request::Task;
use crate::engine::candidate::Candidate;
use crate::engine::log::Observations;
use crate::engine::proposal::{Action, Cause, Decision, Proposal, RuleOrCheck};
use crate::rules::Check;
use crate::write::obstacle::Role;

pub fn propose(candidate: Candidate, observations: &mut Observations) -> Vec<Proposal> {
    let question = candidate.question();
    let mut proposals = match question.task {
        Task::Rules if question.plans.is_some() => crate::commands::check::plan::propose(candidate, observations),
        Task::Rules => crate::commands::check::drift::propose(candidate, observations),
        Task::Add(edit) => add::propose(candidate, edit, observations),
        Task::Remove(edit) => remove::propose(candidate, edit, observations),
        Task::Audit => audit::propose(candidate, observations),
        Task::Init(init) => {
            // The new rules do not reach a folder that has settings of its own.
            if candidate.view.focus.settings(candidate.view.id).path == init.outer {
                observations.surveyed.extend(surveyed_resource(candidate, |_| true));
            }
            Vec::new()
        }
    };
    if candidate.is_counted && proposals.iter().any(|proposal| candidate.skips(proposal.rule_or_check.id())) {
        observations.tally.skipped_by_comment += 1;
    }
    proposals.retain(|proposal| !candidate.is_silenced(&proposal.rule_or_check));
    crate::engine::collisions::note_collision(candidate, &proposals, observations);
    proposals
}

/// A unit cannot plan while one of its override files names a resource that its module does not have.
pub fn orphan(candidate: Candidate) -> Option<Proposal> {
    let Candidate { view, resource, .. } = candidate;
    if resource.is_declared() || !matches!(candidate.question().task, Task::Rules) {
        return None;
    }
    let node = view.focus.graph.unit_of(view.id)?;
    let is_all_seen = node.missing_code.is_none() && node.unread.is_empty() && view.folder.broken.is_empty();
    let part = resource.parts().find(|part| !matches!(view.file(*part).role, Role::Managed(_)))?;
    let rule_or_check = RuleOrCheck::Check(Check::STALE_OVERRIDE);
    if !is_all_seen
        || view.folder.paths.is_empty()
        || !view.file(part).is_reported
        || candidate.is_silenced(&rule_or_check)
    {
        return None;
    }
    let cause = Cause::Orphan { file: part.file.name.full.clone() };
    let proposal = Proposal::new(rule_or_check, view.subject_at(part), cause, Action::Decide(Decision::RemoveOrphan));
    Some(Proposal { paths: part.list().paths().cloned().collect(), ..proposal })
}
