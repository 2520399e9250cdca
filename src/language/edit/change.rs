//! What is to happen to one block.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use indexmap::IndexMap;
use indexmap::map::Entry;
use serde_json::Value;

use super::argument::Argument;
use super::comment::Comment;
use crate::language::syntax::expression::{escape_template, escape_templates};
use crate::language::syntax::{AttrPath, ItemId};

/// The edits to a file, by top-level block. Those to the arguments at the top of the file are under [`ItemId::FILE`].
pub type Edits = BTreeMap<ItemId, BlockEdit>;

/// The edits to one block, at most one for each argument.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct BlockEdit(IndexMap<Argument, ArgumentEdit>);

/// What is to happen to an argument. Indices and parts count in the text as it is before any edit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ArgumentEdit {
    /// Changes the entries of a setting that is a list: `ignore_changes = [tags]` to `[tags, ami]`.
    List(ListEdit),
    /// Gives it this value, and changes only what differs: `ports = [80]` to `[80, 443]`. The code's spelling of a
    /// type is kept. Only a setting takes the comment; see [`Argument::settings_block`].
    Set(Value, Option<Comment>),
    /// Takes it out.
    Unset,
}

/// Changes to a list such as `ignore_changes`. Entries are counted by their position in the list as it is now.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ListEdit {
    pub additions: Vec<Addition>,
    pub dropped: BTreeSet<usize>,
    pub respelled: BTreeMap<usize, String>,
    /// Whether a new list gets a line for each entry, however few they are.
    pub is_multiline: bool,
    /// Whether new entries go first, because a template decides how the list goes on.
    pub is_templated: bool,
}

/// Entries that are added for one reason.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Addition {
    pub entries: Vec<String>,
    pub comment: Option<Comment>,
}

impl BlockEdit {
    pub fn of(argument: impl Into<Argument>, edit: ArgumentEdit) -> Self {
        Self(IndexMap::from([(argument.into(), edit)]))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Argument, &ArgumentEdit)> {
        self.0.iter()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The edit to `ignore_changes`.
    pub fn list(&self) -> Option<&ListEdit> {
        self.iter().find_map(|(argument, edit)| match edit {
            ArgumentEdit::List(list) if *argument == Argument::IGNORE_CHANGES => Some(list),
            _ => None,
        })
    }

    pub fn adds_something(&self) -> bool {
        self.iter().any(|(_, edit)| match edit {
            ArgumentEdit::List(list) => !list.additions.is_empty(),
            ArgumentEdit::Set(..) => true,
            ArgumentEdit::Unset => false,
        })
    }

    /// Two edits to a list are joined. Of any other two to one argument, the first is kept.
    pub fn merge(&mut self, other: Self) {
        for (argument, edit) in other.0 {
            match self.0.entry(argument) {
                Entry::Vacant(entry) => {
                    entry.insert(edit);
                }
                Entry::Occupied(mut entry) => {
                    if let (ArgumentEdit::List(own), ArgumentEdit::List(more)) = (entry.get_mut(), edit) {
                        own.merge(more);
                    }
                }
            }
        }
    }

    /// The edits to settings, without those to other values.
    pub(super) fn settings(&self) -> Self {
        let settings = self.iter().filter(|(argument, _)| argument.settings_block().is_some());
        Self(settings.map(|(argument, edit)| (argument.clone(), edit.clone())).collect())
    }

    /// The same edit for text that is the body of a heredoc.
    pub fn escaped(mut self) -> Self {
        let escape = |text: &mut String| *text = escape_template(text);
        for edit in self.0.values_mut() {
            match edit {
                ArgumentEdit::List(list) => {
                    list.respelled.values_mut().for_each(escape);
                    for addition in &mut list.additions {
                        addition.entries.iter_mut().for_each(escape);
                        addition.comment.iter_mut().for_each(|comment| escape(&mut comment.0));
                    }
                }
                ArgumentEdit::Set(value, comment) => {
                    *value = escape_templates(value);
                    comment.iter_mut().for_each(|comment| escape(&mut comment.0));
                }
                ArgumentEdit::Unset => {}
            }
        }
        self
    }
}

impl From<ListEdit> for BlockEdit {
    fn from(edit: ListEdit) -> Self {
        Self::of(Argument::IGNORE_CHANGES, ArgumentEdit::List(edit))
    }
}

impl ListEdit {
    pub fn adding(paths: &[AttrPath], comment: Option<Comment>) -> Self {
        Self::adding_texts(paths.iter().map(AttrPath::to_string).collect(), comment)
    }

    /// In native syntax each entry is an expression, and in JSON it is what a string holds.
    pub fn adding_texts(entries: Vec<String>, comment: Option<Comment>) -> Self {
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
        self.is_multiline |= other.is_multiline;
        self.is_templated |= other.is_templated;
    }

    pub(super) fn added(&self) -> impl Iterator<Item = &String> {
        self.additions.iter().flat_map(|addition| &addition.entries)
    }
}
