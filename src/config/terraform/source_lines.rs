//! The lines in which a value is written.

use std::sync::Arc;

use super::outline::FileLine;

/// A report names no more places than this for one value.
const MOST_NAMED: usize = 16;

/// Distinct lines, in order. They are copied from each use of a module to the next, so each is shared.
#[derive(Debug, Clone, Default)]
pub struct SourceLines(Vec<Arc<FileLine>>);

impl SourceLines {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Arc<FileLine>> {
        self.0.iter()
    }

    pub fn cloned(&self) -> impl Iterator<Item = FileLine> {
        self.0.iter().map(|line| FileLine::clone(line))
    }

    pub fn contains(&self, line: &FileLine) -> bool {
        self.position(line).is_ok()
    }

    pub fn insert(&mut self, line: &Arc<FileLine>) {
        if let Err(position) = self.position(line) {
            self.0.insert(position, Arc::clone(line));
        }
    }

    /// Keeps the first ones that a report can name, in whatever order they come.
    pub fn absorb(&mut self, other: &Self) {
        if self.0.is_empty() {
            return self.0.extend(other.iter().take(MOST_NAMED).cloned());
        }
        for line in other.iter() {
            if self.0.len() < MOST_NAMED || self.0.last().is_some_and(|last| line < last) {
                self.insert(line);
            }
            if self.0.len() > MOST_NAMED {
                self.0.pop();
            }
        }
    }

    fn position(&self, line: &FileLine) -> Result<usize, usize> {
        self.0.binary_search_by(|own| (**own).cmp(line))
    }
}
