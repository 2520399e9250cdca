//! What is to happen to one resource's list.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::comment::Comment;
use crate::syntax::expression::escape_template;
use crate::syntax::{AttrPath, ItemId};

/// The edits to a file, by `resource` block.
pub type Edits = BTreeMap<ItemId, ListEdit>;

/// Entries are counted by their position in the list as it is now.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ListEdit {
    pub additions: Vec<Addition>,
    pub dropped: BTreeSet<usize>,
    pub respelled: BTreeMap<usize, String>,
}

/// Entries that are added for one reason.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Addition {
    pub entries: Vec<String>,
    pub comment: Option<Comment>,
}

impl ListEdit {
    pub fn adding(paths: &[AttrPath], comment: Option<Comment>) -> Self {
        let entries: Vec<_> = paths.iter().map(AttrPath::to_string).collect();
        let addition = (!entries.is_empty()).then_some(Addition { entries, comment });
        Self { additions: addition.into_iter().collect(), ..Self::default() }
    }

    pub fn dropping(positions: impl IntoIterator<Item = usize>) -> Self {
        Self { dropped: positions.into_iter().collect(), ..Self::default() }
    }

    /// An entry that both add is added once.
    pub fn merge(&mut self, other: Self) {
        for mut addition in other.additions {
            let added: HashSet<_> = self.added().collect();
            addition.entries.retain(|entry| !added.contains(entry));
            if !addition.entries.is_empty() {
                self.additions.push(addition);
            }
        }
        self.dropped.extend(other.dropped);
        self.respelled.extend(other.respelled);
    }

    /// The same edit for text that is the body of a heredoc.
    pub fn escaped(mut self) -> Self {
        let escape = |text: &mut String| *text = escape_template(text);
        self.respelled.values_mut().for_each(escape);
        for addition in &mut self.additions {
            addition.entries.iter_mut().for_each(escape);
            addition.comment.iter_mut().for_each(|comment| escape(&mut comment.0));
        }
        self
    }

    pub(super) fn added(&self) -> impl Iterator<Item = &String> {
        self.additions.iter().flat_map(|addition| &addition.entries)
    }
}
