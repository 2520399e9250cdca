//! An outcome, and how it is to be shown.

use std::path::Path;

use indexmap::IndexMap;

use super::model::{Report, WordedFinding};
use crate::engine::{Place, Status};
use crate::rules::Check;
use crate::system::paths::{relative, repository_root};
use crate::system::prose::counted;
use crate::write::Mode;

/// What an editor or a code host shows at a place that a finding rests on.
pub const EVIDENCE_LABEL: &str = "The finding rests on this.";

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    Text,
    /// For programs
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// The body of a pull request
    Markdown,
}

/// Where a text is shown.
#[derive(Debug, Clone, Copy)]
pub struct Screen {
    pub has_color: bool,
    /// The column at which prose wraps.
    pub width: usize,
}

pub struct View<'a> {
    pub report: &'a Report,
    pub working_directory: &'a Path,
    pub mode: Mode,
    pub screen: Screen,
    /// Whether long lists are printed whole.
    pub is_verbose: bool,
}

impl View<'_> {
    pub(super) fn path(&self, path: &Path) -> String {
        relative(path, self.working_directory)
    }

    /// What the paths that a code host reads are relative to.
    pub(super) fn repository(&self) -> &Path {
        repository_root(self.working_directory).unwrap_or(self.working_directory)
    }

    pub(super) fn place(&self, place: &Place) -> String {
        format!("{}:{}", self.path(&place.file), place.location.line)
    }

    /// What needs a decision comes last, nearest to the prompt.
    pub(super) fn groups<'f>(
        findings: impl IntoIterator<Item = &'f WordedFinding>,
    ) -> IndexMap<(Status, &'f str), Vec<&'f WordedFinding>> {
        let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
        for finding in findings {
            groups.entry((finding.status, finding.rule.as_str())).or_default().push(finding);
        }
        groups.sort_by(|a, _, b, _| b.0.cmp(&a.0).then(a.1.cmp(b.1)));
        groups
    }

    /// One sentence on what a rule or a check is about.
    pub(super) fn reason(&self, id: &str) -> &str {
        self.report
            .rule(id)
            .map(|rule| rule.reason.as_str())
            .or(Check::find(id).map(|check| check.summary))
            .unwrap_or_default()
    }

    /// The first `limit` items, and a line that counts the rest as `noun`.
    pub(super) fn abridged<'i, T>(&self, items: &'i [T], limit: usize, noun: &str) -> (&'i [T], Option<String>) {
        match items.split_at_checked(limit) {
            Some((shown, rest @ [_, _, ..])) if !self.is_verbose => (shown, Some(more(rest.len(), noun))),
            _ => (items, None),
        }
    }
}

/// A user's text on one line, and unable to steer a terminal.
pub(super) fn printable(text: &str) -> String {
    text.chars().map(|each| if each.is_control() && each != '\t' { '\u{fffd}' } else { each }).collect()
}

pub(super) fn more(count: usize, noun: &str) -> String {
    format!("… and {}. --verbose lists them all.", counted(count, &format!("more {noun}")))
}
