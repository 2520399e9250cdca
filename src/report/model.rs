//! An outcome in words and in a stable order. Every format is made from it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use crate::commands::audit::ListedSetting;
use crate::commands::check::{RuleOff, Suggestion};
use crate::commands::init::Habit;
use crate::config::terraform::FileLine;
use crate::engine::{AddressInRoot, BlockName, Place, Status, Subject, Tally};
use crate::language::lifecycle::{Lifecycle, spelled};
use crate::language::syntax::joined;
use crate::plan::{Difference, MovedBlock, PlannedAction};
use crate::rules::{Protected, Rule};
use crate::system::disk::FileChange;
use crate::system::problem::Problem;
use crate::write::Fix;

#[derive(Debug, Default)]
pub struct Report {
    pub findings: Vec<WordedFinding>,
    pub unexamined: Vec<Unexamined>,
    pub next_step: Option<NextStep>,
    /// What to try, after a run that found nothing.
    pub hints: Vec<Offer>,
    /// The run's own command, in the form that writes what is fixable.
    pub fix_command: String,
    /// For `init`: the file, and what its rules are made from.
    pub init: Option<(PathBuf, Vec<Habit>)>,
    pub errors: Vec<Problem>,
    /// Worth knowing, but nothing to fail a run for.
    pub notes: Vec<WordedNote>,
    pub is_audit: bool,
    /// For `audit`: every entry in force.
    pub entries: Vec<WordedEntry>,
    pub settings: Vec<ListedSetting>,
    /// With a plan: every instance that it does something to.
    pub planned: Vec<WordedChange>,
    pub moves: Vec<WordedMove>,
    /// Whether applying a plan would change anything, if only an output.
    pub has_actions: bool,
    /// How many of their attributes may be edits, or may come back in every plan.
    pub changes_not_judged: usize,
    /// What was written, or with `--diff` what would be.
    pub changes: Vec<FileChange>,
    /// By id, the rules that matched but were not applied.
    pub rules_off: BTreeMap<String, RuleOff>,
    pub suggestions: Vec<Suggestion>,
    pub undecided: Vec<Undecided>,
    /// How many resources have an automatic rule that is undecided.
    pub undecided_resources: usize,
    /// `audit` was given a plan, and found no imported resource in it.
    pub lacks_imports: bool,
    pub skipped_types: BTreeSet<String>,
    /// The folders of the local modules that the tally counts as not checked.
    pub unchecked_modules: BTreeSet<String>,
    pub tally: Tally,
    /// The rules that findings may name.
    pub rules: Vec<Arc<Rule>>,
    /// How many plans were read.
    pub plans: usize,
    /// For `settle`: whether the last plan changes nothing.
    pub is_settled: Option<bool>,
    /// For `settle` on a folder: the roots that have an error, or a plan that is not quiet.
    pub unsettled_roots: Option<String>,
}

#[derive(Debug, Clone)]
pub struct WordedFinding {
    pub rule: String,
    pub subject: Arc<Subject>,
    /// Where the block sets the attribute, if it does.
    pub attribute: Option<Place>,
    pub lifecycle: Lifecycle,
    pub status: Status,
    /// Why.
    pub message: String,
    /// The code that brings it about, with its files and lines.
    pub cause: Option<String>,
    /// What is written, or what to do.
    pub help: String,
    pub offers: Vec<Offer>,
    /// What it costs to write it.
    pub cost: Option<Cost>,
    /// The instances in the plans that it is about.
    pub instances: Vec<AddressInRoot>,
    /// What the message says that the listed change of such an instance does not.
    pub beside_change: String,
    /// Where the values that it rests on are written.
    pub evidence: Vec<FileLine>,
    pub fixes: Vec<Fix>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cost {
    /// That of every entry, which a report says once: [`COST_OF_AN_ENTRY`](super::wording::COST_OF_AN_ENTRY).
    OfAnEntry,
    /// The finding's rule says it.
    OfTheRule,
}

/// A command that a report offers.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Offer {
    /// What it is for, as in "To ignore it from now on".
    pub purpose: String,
    pub command: String,
    /// Both as one sentence, for the formats that have only a message.
    pub sentence: String,
    pub is_adoption: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unexamined {
    pub file: PathBuf,
    pub reason: String,
    pub source: Option<String>,
    pub help: String,
    /// What it is, such as "unit".
    pub noun: &'static str,
    /// Whether the tally counts it too.
    pub is_in_tally: bool,
}

/// What would let the run examine more.
#[derive(Debug)]
pub struct NextStep {
    pub sentence: String,
    /// For the settings.
    pub lines: Vec<String>,
}

/// A rule that was not applied to a resource, because its condition could not be decided.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Undecided {
    pub rule: String,
    pub place: Place,
    pub block: BlockName,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct WordedNote {
    pub place: Option<Place>,
    pub message: String,
    pub offer: Option<Offer>,
    /// The planned change that it is about, and what it says under that.
    pub beside_change: Option<(AddressInRoot, String)>,
    /// Nobody should miss it.
    pub is_warning: bool,
    /// What a new entry hides changes to, if that is what the note says.
    pub hides: Option<Protected>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct WordedEntry {
    pub place: Place,
    pub address: String,
    /// A path, or `all`.
    pub path: String,
    pub hides: Option<Protected>,
    /// Whether a remote module lists it itself.
    pub is_remote: bool,
    /// With a plan, whether the real value differs from the configuration's, if that can be told.
    pub is_hiding: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct WordedChange {
    pub action: PlannedAction,
    /// Of the instance, with its keys.
    pub address: String,
    /// The directory that the plan was made in.
    pub root: PathBuf,
    /// How findings and notes name it. It is never printed.
    pub instance: AddressInRoot,
    pub place: Option<Place>,
    pub previous_address: Option<String>,
    pub is_deposed: bool,
    pub reason: Option<String>,
    pub is_imported: bool,
    /// How many instances an entry in its block reaches.
    pub block_instances: usize,
    pub attributes: Vec<WordedAttribute>,
}

/// `moved` blocks that would keep what a plan destroys or rewrites.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct WordedMove {
    pub root: PathBuf,
    pub reason: MoveReason,
    pub advice: String,
    pub blocks: Vec<MovedBlock>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MoveReason {
    Renamed,
    Shifted,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct WordedAttribute {
    #[serde(flatten)]
    pub difference: Difference,
    /// What is known about the change beside its origin, such as the data source behind the value.
    pub cause: Option<String>,
    /// The command that ignores it, if there is one.
    pub command: Option<String>,
    pub written_at: Option<WrittenLine>,
    pub adopt_command: Option<String>,
    /// The command that has the provider ignore a foreign tag.
    pub tag_command: Option<String>,
    /// Why no entry is offered, and what to do in its place.
    pub advice: Option<String>,
    /// The id of the rule that covers it, whether that is on or off.
    pub rule: Option<String>,
    /// Set if no finding names that rule.
    #[serde(skip)]
    pub reason_of_rule_off: Option<String>,
    #[serde(skip)]
    pub is_side_effect: bool,
    #[serde(skip)]
    pub is_advice_in_finding: bool,
    /// The lines that `adopt_command` edits.
    #[serde(skip)]
    pub adopted_in: String,
    /// Whether ignoring is the likelier cure.
    #[serde(skip)]
    pub is_likely_to_recur: bool,
    /// Whether `fix` writes its entry or its real value with the flags of this run.
    #[serde(skip)]
    pub is_settled: bool,
    /// When the command is the right thing to run, if it is not always.
    #[serde(skip)]
    pub condition: Option<&'static str>,
    #[serde(skip)]
    pub adopt_condition: Option<&'static str>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct WrittenLine {
    pub file: String,
    pub line: usize,
}

impl Report {
    /// What several directories or both tools read is reported once.
    pub(super) fn put_in_order(&mut self) {
        self.findings.par_sort_by(|a, b| a.identity().cmp(&b.identity()));
        self.findings.dedup_by(|repeat, first| {
            let is_repeat = repeat.identity() == first.identity();
            if is_repeat {
                first.instances.append(&mut repeat.instances);
            }
            is_repeat
        });
        self.changes.sort_by(|a, b| a.path.cmp(&b.path));
        self.suggestions.par_sort_by(|a, b| a.identity().cmp(&b.identity()));
        self.suggestions.dedup_by(|a, b| a.identity() == b.identity());
        sort_distinct(&mut self.unexamined);
        sort_distinct(&mut self.undecided);
        sort_distinct(&mut self.errors);
        sort_distinct(&mut self.notes);
        sort_distinct(&mut self.entries);
        sort_distinct(&mut self.settings);
        sort_distinct(&mut self.planned);
        sort_distinct(&mut self.moves);
    }

    pub fn count(&self, status: Status) -> usize {
        self.findings.iter().filter(|finding| finding.status == status).count()
    }

    pub fn warnings(&self) -> impl Iterator<Item = &WordedNote> {
        self.notes.iter().filter(|note| note.is_warning)
    }

    pub fn rule(&self, id: &str) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.id == id).map(|rule| &**rule)
    }
}

fn sort_distinct<T: Ord>(items: &mut Vec<T>) {
    items.sort();
    items.dedup();
}

impl WordedFinding {
    fn identity(&self) -> impl Ord {
        let Place { file, location } = &self.subject.place;
        (
            file.as_os_str(),
            location.line,
            location.column,
            &self.subject.block,
            &self.rule,
            &self.lifecycle,
            self.status,
        )
    }

    /// `Ignore tags and set prevent_destroy = true`.
    pub fn request(&self) -> String {
        capitalized(&request(&self.lifecycle))
    }

    /// The attribute's line, or else the block's.
    pub fn place(&self) -> &Place {
        self.attribute.as_ref().unwrap_or(&self.subject.place)
    }

    pub fn full_message(&self) -> String {
        let cause = self.cause_sentence();
        let offers = self.offers.iter().map(|offer| offer.sentence.as_str());
        sentences([self.message.as_str(), &cause, &self.help].into_iter().chain(offers))
    }

    /// Empty if it has no cause to name.
    pub(super) fn cause_sentence(&self) -> String {
        self.cause.as_ref().map(|cause| format!("That follows from {cause}.")).unwrap_or_default()
    }

    /// The full message, where nothing else names the block.
    pub fn named_message(&self) -> String {
        format!("{}: {}", self.subject.block, self.full_message())
    }
}

impl Offer {
    pub(super) fn new(purpose: impl Into<String>, command: impl Into<String>) -> Self {
        let (purpose, command) = (purpose.into(), command.into());
        Self { sentence: format!("{purpose}, run: {command}"), purpose, command, is_adoption: false }
    }
}

impl WordedNote {
    pub fn full_message(&self) -> String {
        sentences([&self.message].into_iter().chain(self.offer.as_ref().map(|offer| &offer.sentence)))
    }
}

impl NextStep {
    pub fn on_one_line(&self) -> String {
        let [open, members @ .., close] = &self.lines[..] else { return String::new() };
        format!("{open} {} {close}", members.iter().map(|member| member.trim()).collect::<Vec<_>>().join(", "))
    }
}

impl Unexamined {
    pub fn full_message(&self) -> String {
        let source = self.source.as_ref().map(|source| format!(" ({source})")).unwrap_or_default();
        format!("Not examined: {}{source}. {}", self.reason, self.help)
    }
}

/// `tags, prevent_destroy = true`.
pub(super) fn listed(Lifecycle { paths, set }: &Lifecycle) -> String {
    let separator = if paths.is_empty() || set.is_empty() { "" } else { ", " };
    joined(paths) + separator + &spelled(set)
}

/// `ignore tags and set prevent_destroy = true`.
pub(super) fn request(Lifecycle { paths, set }: &Lifecycle) -> String {
    match (paths.is_empty(), set.is_empty()) {
        (_, true) => format!("ignore {}", joined(paths)),
        (true, false) => format!("set {}", spelled(set)),
        (false, false) => format!("ignore {} and set {}", joined(paths), spelled(set)),
    }
}

pub(super) fn capitalized(sentence: &str) -> String {
    let mut characters = sentence.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// Those that are not empty, as one text.
pub(super) fn sentences(all: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut text = String::new();
    for sentence in all.into_iter().filter(|sentence| !sentence.as_ref().is_empty()) {
        text.extend([if text.is_empty() { "" } else { " " }, sentence.as_ref()]);
    }
    text
}
