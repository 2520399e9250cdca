//! Puts the facts of an outcome into sentences.

mod words;

mod commands;
mod doubts;
mod gaps;
mod next_step;
mod notes;
mod obstacles;
mod planned;

mod faults;
mod findings;
mod questions;

pub use commands::shell_word;
pub use planned::BETTER_SPELLING;
pub use questions::question;
use rayon::prelude::*;

use self::words::Words;
use super::model::{ListedEntry, Report};
use crate::commands::request::Task;
use crate::engine::log::Observations;
use crate::engine::run::{Outcome, Request};

pub(super) use self::words::protected;

impl Report {
    pub fn new(outcome: Outcome, request: &Request) -> Self {
        let (words, Outcome { findings, observations, changes, rules }) = (Words { request }, outcome);
        let Observations {
            gaps,
            faults,
            notes,
            entries,
            settings,
            planned,
            withheld,
            suggestions,
            skipped_types,
            unchecked_modules,
            needs,
            habits,
            signs,
            tally,
            ..
        } = observations;
        let entries = entries.into_iter().map(|entry| ListedEntry {
            place: entry.place,
            address: entry.address.to_string(),
            path: entry.path.map_or_else(|| "all".to_owned(), |path| path.to_string()),
            hides: entry.hides,
            is_hiding: entry.is_hiding,
        });
        let mut report = Self {
            findings: findings.into_par_iter().with_min_len(256).map(|finding| words.finding(finding)).collect(),
            unexamined: gaps.into_iter().map(|gap| words.gap(gap)).collect(),
            errors: faults.into_iter().map(|fault| words.fault(fault)).collect(),
            notes: notes.into_iter().map(|note| words.note(note)).collect(),
            entries: entries.collect(),
            planned: planned.into_iter().map(|change| words.planned(change)).collect(),
            undecided: suggestions.iter().filter_map(|suggestion| words.undecided(suggestion)).collect(),
            next_step: words.next_step(&needs),
            unchecked_modules: unchecked_modules.iter().map(|module| words.path(module)).collect(),
            hints: Vec::new(),
            init: if let Task::Init(init) = &request.task { Some((init.file.clone(), habits)) } else { None },
            changes,
            settings,
            withheld,
            suggestions,
            lacks_imports: matches!(request.task, Task::Audit) && request.plans.is_some() && tally.imports_checked == 0,
            skipped_types,
            tally,
            rules,
            plans: request.plans.as_ref().map_or(0, |plans| plans.each.len()),
            is_settled: None,
        };
        let has_found_nothing = report.findings.is_empty() && report.errors.is_empty() && report.next_step.is_none();
        if has_found_nothing && request.wants_signs && request.plans.is_none() && matches!(request.task, Task::Rules) {
            report.hints = next_step::hints(signs);
        }
        report.conceal_credentials();
        report.put_in_order();
        report
    }
}
