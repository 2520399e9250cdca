//! Two overrides for the same code, made into one.

use super::{OverrideEdit, OverrideFile};
use crate::config::terraform::Declaration;
use crate::language::edit::{ArgumentEdit, BlockEdit, EditError, ListEdit};

impl OverrideFile {
    /// Takes over all that `other` adds, takes out and sets. Where both set a flag, this file's value stays.
    pub fn merged_with(&self, other: &Self) -> Result<Self, EditError> {
        let (mut blocks, mut edits) = (Vec::new(), Vec::new());
        for theirs in &other.file.resources {
            match self.declaration(&theirs.address) {
                Some(ours) => edits.push(self.missing(ours, other, theirs)),
                None => blocks.push(other.block_as(theirs, &theirs.address)),
            }
        }
        self.edited(edits)?.appended(&blocks)
    }

    fn missing(&self, ours: &Declaration, other: &Self, theirs: &Declaration) -> OverrideEdit {
        let (mut added, removed, repeated) = (other.added(theirs), other.removed(theirs), self.repeated(ours));
        added.retain(|path| !ours.covers(path));
        let is_taken_out = |path| repeated.contains(path) && removed.contains(path);
        let dropped = ours.list.paths().enumerate().filter(|(_, path)| is_taken_out(*path)).map(|(at, _)| at);
        let list = ListEdit { dropped: dropped.collect(), ..ListEdit::adding(&added, None) };

        let mut edit = if list == ListEdit::default() { BlockEdit::default() } else { list.into() };
        let own_flags = self.flags(ours);
        for (flag, value) in other.flags(theirs) {
            if !own_flags.contains_key(&flag) {
                edit.merge(BlockEdit::of(flag, ArgumentEdit::Set(value.into(), None)));
            }
        }
        OverrideEdit { address: theirs.address.clone(), beneath: other.repeated(theirs), edit, removed }
    }
}
