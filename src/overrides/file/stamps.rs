//! The comments at the top of an override, which say what sources it was made for.

use std::collections::BTreeSet;

use super::OverrideFile;
use crate::digest::digest;
use crate::edit::{EditError, Splice};

pub(super) const SOURCE_MARK: &str = "# tfsteady-source: ";

impl OverrideFile {
    pub fn is_for(&self, source: &str) -> bool {
        let line = source_line(source);
        self.stamp_lines().any(|stamp| stamp == line)
    }

    pub fn has_sources_of(&self, other: &Self) -> bool {
        other.stamp_lines().all(|line| self.stamp_lines().any(|stamp| stamp == line))
    }

    fn stamp_lines(&self) -> impl Iterator<Item = String> {
        self.stamps.iter().map(|stamp| self.file.document.text.str(stamp.clone()).trim_end().to_owned())
    }

    /// For this source alone.
    pub fn stamped(&self, source: &str) -> Result<Self, EditError> {
        self.with_stamps([source_line(source)].into())
    }

    /// For the sources of all these overrides.
    pub fn stamped_like<'a>(&self, all: impl Iterator<Item = &'a Self>) -> Result<Self, EditError> {
        self.with_stamps(all.flat_map(Self::stamp_lines).collect())
    }

    fn with_stamps(&self, lines: BTreeSet<String>) -> Result<Self, EditError> {
        if lines == self.stamp_lines().collect() {
            return Ok(self.clone());
        }
        let text = &self.file.document.text;
        let others = self.stamps[1..]
            .iter()
            .map(|stamp| Splice::delete(text.line_start(stamp.start)..text.next_line(stamp.end)));
        self.spliced(
            others.chain([Splice::replace(self.stamps[0].clone(), Vec::from_iter(lines).join("\n"))]).collect(),
        )
    }
}

/// The digest notices a search and replace that bumps the version in this comment too.
pub(super) fn source_line(source: &str) -> String {
    let shown: String = source.chars().map(|each| if each.is_control() { ' ' } else { each }).collect();
    format!("{SOURCE_MARK}{shown} ({})", &digest(source)[..8])
}
