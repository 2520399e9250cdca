//! What the language server shows in an editor.

use std::collections::BTreeSet;
use std::path::Path;

use indexmap::IndexSet;

use super::markup::{code, prose};
use super::model::WordedFinding;
use super::view::printable;
use super::wording::protected;
use crate::commands::ignored::{IgnoredArgument, IgnoringEntry, ListLocation};
use crate::language::syntax::AttrPath;
use crate::rules::Protected;
use crate::system::paths::relative;
use crate::system::problem::Problem;
use crate::system::prose::counted;

pub const FIX_ALL_TITLE: &str = "Fix all that tfsteady can in this file";

pub const EDIT_LABEL: &str = "The edit is here.";

/// A module may be used by a thousand units.
const MOST_ENTRIES: usize = 8;

pub fn fix_title(finding: &WordedFinding) -> String {
    format!("{} ({})", finding.help.trim_end_matches('.'), finding.rule)
}

/// For the finding of a rule that is off.
pub fn suggestion_title(finding: &WordedFinding) -> String {
    format!("{} ({}, which is off)", finding.request(), finding.rule)
}

pub fn skip_title(finding: &WordedFinding) -> String {
    format!("Skip {} here", finding.rule)
}

pub fn ignoring_title(path: &AttrPath, hides: Option<Protected>) -> String {
    let cost = hides.map(|kind| format!(", which hides changes to {}", protected(kind)));
    format!("Ignore changes to {path}{}", cost.unwrap_or_default())
}

/// For an error on a line of another file than the open one, which is in `directory`.
pub fn error_elsewhere(error: &Problem, file: &Path, line: usize, directory: &Path) -> String {
    format!("Not examined, because of {}:{line}: {}", relative(file, directory), error.full_message(directory))
}

/// The few words that stand after an ignored argument.
pub fn ignored_label(IgnoredArgument { entries, .. }: &IgnoredArgument) -> String {
    let exact = entries.iter().find(|entry| entry.is_exact);
    let Some(first) = exact.or(entries.first()) else { return String::new() };
    let shown = || entries.iter().filter(|entry| entry.is_exact == first.is_exact);
    let parts: IndexSet<_> = shown().filter(|entry| !entry.is_exact).filter_map(|entry| entry.path.as_ref()).collect();
    let what = match (parts.first(), parts.len()) {
        (Some(only), 1) => format!("{only} ignored"),
        (Some(_), count) => format!("{count} parts ignored"),
        (None, _) if first.path.is_none() => "ignored (all)".to_owned(),
        (None, _) => "ignored".to_owned(),
    };
    let lists: BTreeSet<_> = shown().map(|entry| &entry.list).collect();
    printable(&match &first.list {
        ListLocation::SameFile => what,
        ListLocation::OtherFile => format!("{what} by {}", first.place.file.file_name().unwrap_or_default().display()),
        ListLocation::Unit(_) if lists.len() > 1 => format!("{what} in {}", counted(lists.len(), "unit")),
        ListLocation::Unit(directory) => format!("{what} in {}", relative(directory, Path::new(""))),
    })
}

/// Markdown on which entries ignore an argument of a file in `directory`, and why.
pub fn ignored_explanation(IgnoredArgument { entries, .. }: &IgnoredArgument, directory: &Path) -> String {
    let line = |entry: &IgnoringEntry| {
        let name = entry.path.as_ref().map_or_else(|| "ignore_changes = all".to_owned(), AttrPath::to_string);
        let place = format!("{}:{}", relative(&entry.place.file, directory), entry.place.location.line);
        let mut line = format!("- {} at {}", code(&name), code(&place));
        if let ListLocation::Unit(unit) = &entry.list {
            line += &format!(", for the unit {}", code(&relative(unit, Path::new(""))));
        }
        match &entry.explanation {
            Some(explanation) => format!("{line}: {}", prose(&explanation.reason)),
            None => format!("{line}. No comment says why."),
        }
    };
    let mut lines: Vec<_> = entries.iter().take(MOST_ENTRIES).map(line).collect();
    lines.extend((entries.len() > MOST_ENTRIES).then(|| format!("- and {} more", entries.len() - MOST_ENTRIES)));
    let heading = if entries.iter().any(|entry| entry.is_exact) {
        "**Ignored.** An edit to it does not change a resource that exists."
    } else {
        "**Partly ignored.** An edit to that part does not change a resource that exists."
    };
    format!("{heading}\n\n{}\n", lines.join("\n"))
}
