//! What the language server shows in an editor.

use std::path::Path;

use super::model::WordedFinding;
use super::wording::protected;
use crate::language::syntax::AttrPath;
use crate::rules::Protected;
use crate::system::paths::relative;
use crate::system::problem::Problem;

pub const FIX_ALL_TITLE: &str = "Fix all that tfsteady can in this file";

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
