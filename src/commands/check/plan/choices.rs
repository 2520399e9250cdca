//! What the user says about a plan.

use std::collections::BTreeSet;

use crate::engine::{Analysis, Cause, Finding, FlagOutcome, Log, NoteKind, Planned, Status};
use crate::language::syntax::AttrPath;
use crate::plan::{ChangePattern, Plans};

#[derive(Debug, Default, Clone)]
pub struct PlanChoices {
    /// The changes to ignore.
    pub accepted: Vec<ChangePattern>,
    /// Why, for the comment beside their entries.
    pub reason: Option<String>,
    /// The changes whose real value is to be written.
    pub adopted: Vec<ChangePattern>,
    /// The configuration has not changed since it was applied.
    pub is_applied: bool,
    /// Whether another plan follows, which has to succeed.
    pub plans_again: bool,
}

impl PlanChoices {
    /// A key may hold a star, as in `r["*.example.com"]`. A pattern that is the address of an instance names only that one.
    pub fn for_plans(&self, plans: &Plans) -> Self {
        let mut choices = self.clone();
        for pattern in choices.accepted.iter_mut().chain(&mut choices.adopted).filter(|each| !each.address.is_exact()) {
            let mut instances = plans.each.iter().flat_map(|plan| plan.blocks.values().flatten());
            if instances.any(|instance| instance.address.as_str() == pattern.address.as_str()) {
                pattern.address = pattern.address.literally();
            }
        }
        choices
    }

    /// Each pattern with the name of its flag. A pattern's position is its place in this order.
    pub fn patterns(&self) -> impl Iterator<Item = (&'static str, &ChangePattern)> {
        self.accepted.iter().map(|each| ("--accept", each)).chain(self.adopted.iter().map(|each| ("--adopt", each)))
    }

    /// Those of `--adopt`, with their positions.
    pub fn adopting(&self) -> impl Iterator<Item = (usize, &ChangePattern)> {
        (self.accepted.len()..).zip(&self.adopted)
    }

    pub fn accepts(&self, planned: Planned, path: &AttrPath) -> bool {
        self.accepted.iter().any(|pattern| planned.change_is_named_by(pattern, path))
    }

    /// `judged` says, by its position, how far a pattern got on each change that it is about.
    pub fn furthest_outcomes(&self, analysis: &Analysis, judged: &[(usize, FlagOutcome)]) -> Vec<FlagOutcome> {
        let at_least = |(_, pattern): (_, &ChangePattern)| {
            let mut furthest = FlagOutcome::NoAddress;
            for &(root, instances, is_found) in analysis.placement.iter().flat_map(|placement| &placement.blocks) {
                for instance in instances.iter().filter(|instance| pattern.names(root, instance)) {
                    let is_judged = is_found || !instance.action.changes_attributes();
                    furthest = furthest.max(if is_judged { FlagOutcome::NoChange } else { FlagOutcome::NotExamined });
                }
            }
            furthest
        };
        let mut furthest: Vec<_> = self.patterns().map(at_least).collect();
        for &(position, flag_outcome) in judged {
            furthest[position] = furthest[position].max(flag_outcome);
        }
        furthest
    }

    /// Gives a note to each `--accept` and `--adopt` that writes nothing.
    pub fn note_idle_flags(&self, furthest: &[FlagOutcome], findings: &[Finding], log: &mut Log) {
        let mut effective = BTreeSet::new();
        for finding in findings.iter().filter(|finding| finding.status != Status::Manual) {
            if let Cause::Planned { accepted: positions, .. } | Cause::Adopted { asked_by: positions, .. } =
                &finding.cause
            {
                effective.extend(positions.iter().copied());
            }
        }
        for (position, ((flag, pattern), &flag_outcome)) in self.patterns().zip(furthest).enumerate() {
            // A plan that cannot be used is an error, which says enough.
            if !effective.contains(&position) && log.faults.is_empty() {
                log.note(None, NoteKind::IdleFlag(flag, pattern.clone(), flag_outcome));
            }
        }
    }
}
