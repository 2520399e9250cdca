//! What each command's own result adds to a report.

use std::sync::Arc;

use foldhash::HashSet;

use super::harms::relocation;
use super::words::Words;
use crate::commands::audit::Inventory;
use crate::commands::check::CheckResult;
use crate::commands::init::NewSettings;
use crate::commands::settle::SettleResult;
use crate::report::model::{Report, WordedEntry};
use crate::system::prose::some_of;

pub trait Reported {
    fn add_to(self, report: &mut Report, words: Words);
}

/// `add` and `remove` have only findings.
impl Reported for () {
    fn add_to(self, _: &mut Report, _: Words) {}
}

impl Reported for CheckResult {
    fn add_to(self, report: &mut Report, words: Words) {
        let mut seen = HashSet::default();
        for change in &self.planned {
            let new = change.relocation.as_ref().filter(|each| seen.insert(Arc::as_ptr(each)));
            report.moves.extend(new.map(|each| relocation(each, &change.root)));
        }
        report.planned = self.planned.into_iter().map(|change| words.planned(change)).collect();
        report.changes_not_judged = self.changes_not_judged;
        report.undecided_resources = self.undecided_resources;
        report.undecided = self.suggestions.iter().filter_map(|suggestion| words.undecided(suggestion)).collect();
        (report.rules_off, report.suggestions) = (self.rules_off, self.suggestions);
        if report.findings.is_empty() && report.errors.is_empty() && report.next_step.is_none() {
            report.hints = self.next_steps.map(|steps| words.hints(steps)).unwrap_or_default();
            if report.planned.iter().any(|change| change.is_imported) && words.invocation.adopting.is_empty() {
                report.hints.push(words.audit_of_imports());
            }
        }
    }
}

impl Reported for SettleResult {
    fn add_to(self, report: &mut Report, words: Words) {
        self.checked.add_to(report, words);
        report.is_settled = Some(self.is_settled);
        let names: Vec<_> = self.unsettled_roots.iter().map(|root| words.path(root)).collect();
        report.unsettled_roots = (!names.is_empty()).then(|| some_of(&names));
    }
}

impl Reported for Inventory {
    fn add_to(self, report: &mut Report, words: Words) {
        let entries = self.entries.into_iter().map(|entry| WordedEntry {
            place: entry.place,
            address: entry.address.to_string(),
            path: entry.path.map_or_else(|| "all".to_owned(), |path| path.to_string()),
            hides: entry.hides,
            is_remote: entry.is_remote,
            is_hiding: entry.is_hiding,
        });
        (report.is_audit, report.entries, report.settings) = (true, entries.collect(), self.settings);
        report.fix_command = words.on_same_paths(&words.invocation.audit);
        report.lacks_imports = words.run.plans.is_some() && !self.has_imports;
    }
}

impl Reported for NewSettings {
    fn add_to(self, report: &mut Report, _: Words) {
        report.init = Some((self.file, self.habits));
    }
}
