//! What git has said about HEAD. It is kept between edits, until the disk changes or HEAD moves.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::commands::check::Since;
use crate::system::git::{HeadStamp, work_tree_of};

pub(super) struct History {
    pub since: Since,
    is_trusted: bool,
    /// For each work tree that a document was opened in, where HEAD was before git was asked.
    heads: BTreeMap<PathBuf, HeadStamp>,
}

impl History {
    pub fn new(is_trusted: bool) -> Self {
        Self { since: Since::in_editor(is_trusted), is_trusted, heads: BTreeMap::new() }
    }

    /// Returns whether the file has a history to compare with.
    pub fn follow(&mut self, file: &Path) -> bool {
        let Some(work_tree) = work_tree_of(file).filter(|_| self.is_trusted) else { return false };
        self.heads.entry(work_tree.to_owned()).or_insert_with(|| HeadStamp::of(work_tree));
        true
    }

    /// True once for each move.
    pub fn has_head_moved(&mut self) -> bool {
        let mut has_moved = false;
        for (work_tree, known) in &mut self.heads {
            let now = HeadStamp::of(work_tree);
            has_moved |= now != *known;
            *known = now;
        }
        has_moved
    }

    pub fn forget_answers(&mut self) {
        self.since = Since::in_editor(self.is_trusted);
    }
}
