//! Puts the facts of an outcome into sentences.

mod words;

mod commands;
mod doubts;
mod gaps;
mod harms;
mod next_step;
mod notes;
mod obstacles;
mod planned;

mod adoption;
mod decisions;
mod faults;
mod findings;
mod outputs;
mod questions;
mod remedies;

pub use commands::shell_word;
pub use findings::COST_OF_AN_ENTRY;
pub use outputs::Reported;
pub use planned::BETTER_SPELLING;
pub use questions::{answer_word, question};
use rayon::prelude::*;

use super::model::Report;
use crate::engine::{Outcome, Reach, SuggestedCommand};

pub use words::{Invocation, Words};

pub(super) use self::words::protected;

impl Report {
    pub fn new(outcome: Outcome<impl Reported>, words: Words) -> Self {
        let Outcome { findings, log, changes, rules, output, .. } = outcome;
        let mut report = Self {
            findings: findings.into_par_iter().with_min_len(256).map(|finding| words.finding(finding)).collect(),
            unexamined: log.gaps.into_iter().map(|gap| words.gap(gap)).collect(),
            errors: log.faults.into_iter().map(|fault| words.fault(fault)).collect(),
            notes: log.notes.into_iter().map(|note| words.note(note)).collect(),
            next_step: words.next_step(&log.needs),
            fix_command: words.command(&SuggestedCommand::Fix, Reach::Plain),
            unchecked_modules: log.unchecked_modules.iter().map(|module| words.path(module)).collect(),
            skipped_types: log.skipped_types,
            tally: log.tally,
            changes,
            rules,
            plans: words.run.plans.map_or(0, |plans| plans.each.len()),
            has_actions: words.run.plans.is_some_and(|plans| plans.each.iter().any(|plan| !plan.is_quiet)),
            ..Self::default()
        };
        output.add_to(&mut report, words);
        report.conceal_credentials();
        report.put_in_order();
        report
    }
}
