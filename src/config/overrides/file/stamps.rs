//! The comments at the top of an override, which say what sources it was made for.

use std::collections::BTreeSet;

use super::OverrideFile;
use crate::language::edit::{EditError, Splice};
use crate::system::digest::digest;

pub(super) const SOURCE_MARK: &str = "# tfsteady-source: ";
/// This follows the stamp of a source whose ref is named like a version, but is a branch.
const BRANCH_MARK: &str = " branch";

impl OverrideFile {
    pub fn is_for(&self, source: &str) -> bool {
        let line = source_line(source);
        self.sources().any(|stamp| stamp == line)
    }

    pub fn is_for_branch(&self, source: &str) -> bool {
        let line = source_line(source) + BRANCH_MARK;
        self.stamp_lines().any(|stamp| stamp == line)
    }

    fn sources(&self) -> impl Iterator<Item = String> {
        self.stamp_lines().map(|line| line.trim_end_matches(BRANCH_MARK).to_owned())
    }

    pub fn has_sources_of(&self, other: &Self) -> bool {
        other.sources().all(|line| self.sources().any(|stamp| stamp == line))
    }

    fn stamp_lines(&self) -> impl Iterator<Item = String> {
        self.stamps.iter().map(|stamp| self.file.document.text.str(stamp.clone()).trim_end().to_owned())
    }

    /// Stamps the file for this source alone. A source that was a branch stays one, since not every run can tell.
    pub fn stamped(&self, source: &str, is_branch: bool) -> Result<Self, EditError> {
        let mark = if is_branch || self.is_for_branch(source) { BRANCH_MARK } else { "" };
        self.with_stamps([source_line(source) + mark].into())
    }

    /// Stamps the file for the sources of all these overrides.
    pub fn stamped_like<'a>(&self, all: impl Iterator<Item = &'a Self>) -> Result<Self, EditError> {
        self.with_stamps(all.flat_map(Self::stamp_lines).collect())
    }

    fn with_stamps(&self, mut lines: BTreeSet<String>) -> Result<Self, EditError> {
        let branches: Vec<_> =
            lines.iter().filter_map(|line| line.strip_suffix(BRANCH_MARK)).map(str::to_owned).collect();
        lines.retain(|line| !branches.contains(line));
        if lines == self.stamp_lines().collect() {
            return Ok(self.clone());
        }
        let text = &self.file.document.text;
        let others = self.stamps[1..]
            .iter()
            .map(|stamp| Splice::delete(text.line_start(stamp.start)..text.next_line(stamp.end)));
        self.spliced(
            others
                .chain([Splice::replace(self.stamps[0].clone(), lines.into_iter().collect::<Vec<_>>().join("\n"))])
                .collect(),
        )
    }
}

/// The digest notices a search and replace that bumps the version in this comment too.
pub(super) fn source_line(source: &str) -> String {
    let shown: String = source.chars().map(|each| if each.is_control() { ' ' } else { each }).collect();
    format!("{SOURCE_MARK}{shown} ({})", &digest(source)[..8])
}
