//! What each command wants done to one resource. Where the change can go is not decided here.

mod add;
mod audit;
mod drift;
mod lint;
mod plan;
mod proposal;
mod remove;

pub(super) use proposal::{Action, Candidate, Proposal};

use super::request::Task;
use crate::outcome::Outcome;

/// Whatever is no proposal, such as a count or an error, goes straight into `outcome`.
pub(super) fn propose<'a>(candidate: Candidate<'_, 'a>, outcome: &mut Outcome) -> Vec<Proposal<'a>> {
    let request = candidate.session.request;
    let mut proposals = match (&request.task, &request.plan) {
        (Task::Rules, None) => drift::propose(candidate, outcome),
        (Task::Rules, Some(plan)) => plan::propose(candidate, plan, outcome),
        (Task::Add(edit), _) => add::propose(candidate, edit, outcome),
        (Task::Remove(edit), _) => remove::propose(candidate, edit, outcome),
        (Task::Audit, plan) => audit::propose(candidate, plan.as_ref(), outcome),
    };
    let proposed = proposals.len();
    proposals.retain(|proposal| !candidate.skips(&proposal.rule) && !candidate.disables(&proposal.rule));
    outcome.tally.skipped_by_comment += usize::from(proposals.len() < proposed && candidate.has_skips());
    proposals
}
