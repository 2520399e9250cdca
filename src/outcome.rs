//! What a run found. The engine fills it in, and every report is made from it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use crate::disk::Change;
use crate::edit::Splice;
use crate::plan::{Action, Difference};
use crate::problem::Problem;
use crate::rules::{Level, Rule};
use crate::syntax::{AttrPath, Location, Span, Text};

#[derive(Debug, Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub unexamined: Vec<Unexamined>,
    pub errors: Vec<Problem>,
    /// Worth knowing, but nothing to fail a run for.
    pub notes: Vec<Note>,
    /// For `audit`: every entry in force.
    pub entries: Vec<ListedEntry>,
    /// With a plan: every resource that it updates or replaces.
    pub planned: Vec<PlannedChange>,
    /// With `--diff`: what would be written.
    pub changes: Vec<Change>,
    /// By id, the rules that matched but were not applied.
    pub withheld: BTreeMap<String, Withheld>,
    /// The same for each resource, if previews were asked for.
    pub offers: Vec<Offer>,
    /// Types that a wildcard matched but that are not known to have the attribute.
    pub skipped_types: BTreeSet<String>,
    pub tally: Tally,
    /// The rules that findings may name.
    pub rules: Vec<Arc<Rule>>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: PathBuf,
    pub location: Location,
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: String,
    pub place: Place,
    pub address: String,
    pub paths: Vec<AttrPath>,
    pub status: Status,
    /// Why.
    pub message: String,
    /// What is written, or what to run.
    pub help: String,
    /// Only if previews were asked for.
    pub preview: Option<Box<Preview>>,
}

/// What an editor or a code review needs to offer the fix of one finding.
#[derive(Debug, Clone, Default)]
pub struct Preview {
    /// The bytes of the finding's file that it is about.
    pub extent: Span,
    pub fixes: Vec<Fix>,
}

#[derive(Debug, Clone)]
pub struct Fix {
    pub file: PathBuf,
    pub before: Text,
    pub splice: Splice,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Manual,
    Fixable,
    Fixed,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unexamined {
    pub file: PathBuf,
    pub reason: String,
    pub source: Option<String>,
    pub help: String,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    pub place: Option<Place>,
    pub message: String,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ListedEntry {
    pub place: Place,
    pub address: String,
    /// A path, or `all`.
    pub path: String,
    /// What ignoring it hides, such as "a secret".
    pub hides: Option<&'static str>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct PlannedChange {
    pub action: Action,
    /// Of the instance, with its keys.
    pub address: String,
    pub place: Place,
    pub reason: Option<String>,
    pub attributes: Vec<PlannedAttribute>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct PlannedAttribute {
    #[serde(flatten)]
    pub difference: Difference,
    /// The data source behind the value, if there is one.
    pub cause: Option<String>,
    /// The command that settles it, if there is one.
    pub command: Option<String>,
    /// Whether `fix` writes its entry with the flags of this run.
    #[serde(skip)]
    pub is_settled: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Withheld {
    pub level: Level,
    pub resources: usize,
    /// How many of them have a condition that could not be decided.
    pub undecided: usize,
}

#[derive(Debug, Clone)]
pub struct Offer {
    pub rule: String,
    pub address: String,
    pub extent: Span,
}

#[derive(Debug, Default, Clone, Copy, Serialize)]
pub struct Tally {
    pub files: usize,
    pub resources: usize,
    pub files_written: usize,
    pub remote_module_calls: usize,
    /// Files that a generator signed.
    pub generated_files: usize,
    /// Resources that a skip comment kept from a finding.
    pub skipped_by_comment: usize,
    /// Resources that `add` or `remove` was about.
    #[serde(skip)]
    pub matched: usize,
}

impl Outcome {
    pub fn failed(problem: Problem) -> Self {
        Self { errors: vec![problem], ..Self::default() }
    }

    pub fn joined(mut self, mut other: Self) -> Self {
        self.findings.append(&mut other.findings);
        self.unexamined.append(&mut other.unexamined);
        self.errors.append(&mut other.errors);
        self.notes.append(&mut other.notes);
        self.entries.append(&mut other.entries);
        self.planned.append(&mut other.planned);
        self.changes.append(&mut other.changes);
        self.offers.append(&mut other.offers);
        self.skipped_types.extend(other.skipped_types);
        other.withheld.into_iter().for_each(|(id, withheld)| self.withhold(&id, withheld));
        self.tally.add(other.tally);
        self
    }

    pub fn withhold(&mut self, id: &str, more: Withheld) {
        match self.withheld.get_mut(id) {
            Some(withheld) => {
                withheld.resources += more.resources;
                withheld.undecided += more.undecided;
            }
            None => drop(self.withheld.insert(id.to_owned(), more)),
        }
    }

    /// Puts everything in a stable order. A file that several directories or both dialects read
    /// is reported once.
    pub fn settle(&mut self) {
        self.findings.sort_by(|a, b| a.identity().cmp(&b.identity()).then(b.status.cmp(&a.status)));
        self.findings.dedup_by(|a, b| a.identity() == b.identity());
        self.changes.sort_by(|a, b| a.path.cmp(&b.path));
        self.changes.dedup_by(|a, b| a.path == b.path);
        sort_distinct(&mut self.unexamined);
        sort_distinct(&mut self.errors);
        sort_distinct(&mut self.notes);
        sort_distinct(&mut self.entries);
        sort_distinct(&mut self.planned);
    }

    pub fn count(&self, status: Status) -> usize {
        self.findings.iter().filter(|finding| finding.status == status).count()
    }

    pub fn rule(&self, id: &str) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.id == id).map(|rule| &**rule)
    }
}

fn sort_distinct<T: Ord>(items: &mut Vec<T>) {
    items.sort();
    items.dedup();
}

impl Finding {
    fn identity(&self) -> impl Ord {
        let Place { file, location } = &self.place;
        (file.as_os_str(), location.line, location.column, &self.address, &self.rule, &self.paths)
    }

    pub fn full_message(&self) -> String {
        [self.message.as_str(), &self.help].join(" ")
    }

    pub fn fixes(&self) -> &[Fix] {
        self.preview.as_ref().map_or(&[], |preview| &preview.fixes)
    }
}

impl Unexamined {
    pub fn full_message(&self) -> String {
        let source = self.source.as_ref().map(|source| format!(" ({source})")).unwrap_or_default();
        format!("Not examined: {}{source}. {}", self.reason, self.help)
    }
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.files += other.files;
        self.resources += other.resources;
        self.files_written += other.files_written;
        self.remote_module_calls += other.remote_module_calls;
        self.generated_files += other.generated_files;
        self.skipped_by_comment += other.skipped_by_comment;
        self.matched += other.matched;
    }
}
