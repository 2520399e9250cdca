//! What the user says about a plan.

use std::collections::BTreeSet;

use crate::engine::{Acceptance, Analysis, Cause, Finding, Log, NoteKind, Status};
use crate::plan::{Accept, PlannedAction};

#[derive(Debug, Default, Clone)]
pub struct PlanChoices {
    pub accepted: Vec<Accept>,
    /// The configuration has not changed since it was applied.
    pub is_applied: bool,
    /// Whether another plan follows, which has to succeed.
    pub plans_again: bool,
}

impl PlanChoices {
    /// `judged` says, by its position, how far an `--accept` got on each change that it is about.
    pub fn furthest_acceptances(&self, analysis: &Analysis, judged: &[(usize, Acceptance)]) -> Vec<Acceptance> {
        let at_least = |accept: &Accept| {
            let blocks = analysis.placement.iter().flat_map(|placement| &placement.blocks);
            let all = blocks.flat_map(|(instances, is_found)| instances.iter().map(move |each| (each, *is_found)));
            let reached = all.filter(|(instance, _)| accept.names(instance)).map(|(instance, is_found)| {
                if is_found || instance.action == PlannedAction::Other {
                    Acceptance::NoChange
                } else {
                    Acceptance::NotExamined
                }
            });
            reached.max().unwrap_or(Acceptance::NoAddress)
        };
        let mut furthest: Vec<_> = self.accepted.iter().map(at_least).collect();
        for &(position, acceptance) in judged {
            furthest[position] = furthest[position].max(acceptance);
        }
        furthest
    }

    /// Gives a note to each `--accept` that writes nothing.
    pub fn note_idle_accepts(&self, furthest: &[Acceptance], findings: &[Finding], log: &mut Log) {
        let mut effective = BTreeSet::new();
        for finding in findings.iter().filter(|finding| finding.status != Status::Manual) {
            if let Cause::Planned { accepted, .. } = &finding.cause {
                effective.extend(accepted.iter().copied());
            }
        }
        for (position, (accept, &acceptance)) in self.accepted.iter().zip(furthest).enumerate() {
            // A plan that cannot be used is an error, which says enough.
            if !effective.contains(&position) && log.faults.is_empty() {
                log.note(None, NoteKind::IdleAccept(accept.clone(), acceptance));
            }
        }
    }
}
