//! Brings the lists of an override in line with those that its module has now.
//!
//! An override replaces the module's list. If the module has come to ignore something more, the
//! old list drops it, and the next plan may replace the resource.

use foldhash::HashSet;
use indexmap::IndexSet;

use super::file::{OverrideEdit, OverrideFile};
use crate::config::schema::Refusal;
use crate::config::terraform::{Declaration, Evidence, Module};
use crate::language::address::ResourceAddress;
use crate::language::edit::{Comment, EditError, ListEdit};
use crate::language::syntax::{AttrPath, PathSet};

/// How one list was out of date.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListChange {
    pub address: ResourceAddress,
    /// What the module ignores, and the override dropped.
    pub missing: Vec<AttrPath>,
    /// What the module no longer has or ignores.
    pub gone: Vec<AttrPath>,
}

impl OverrideFile {
    /// Brings each list up to date. `readings` are the module without this file, as Terraform and as OpenTofu read it.
    /// What either ignores is repeated.
    pub fn following(&self, readings: &[Module]) -> Result<(Self, Vec<ListChange>), EditError> {
        self.following_in(readings, |_| true, true)
    }

    /// Only brings what the lists of these resources repeat up to date. It needs no schema.
    pub fn repeating(
        &self,
        readings: &[Module],
        resources: &HashSet<&ResourceAddress>,
    ) -> Result<(Self, Vec<ListChange>), EditError> {
        self.following_in(readings, |address| resources.contains(address), false)
    }

    fn following_in(
        &self,
        readings: &[Module],
        is_wanted: impl Fn(&ResourceAddress) -> bool,
        drops_unknown: bool,
    ) -> Result<(Self, Vec<ListChange>), EditError> {
        let (mut changes, mut edits, mut repeated) = (Vec::new(), Vec::new(), Vec::new());
        for declaration in self.file.resources.iter().filter(|each| each.has_list() && is_wanted(&each.address)) {
            if let Some((change, edit, now_repeated)) = self.follow_list(declaration, readings, drops_unknown) {
                edits.push(OverrideEdit::of_block(change.address.clone(), edit));
                repeated.push((change.address.clone(), now_repeated));
                changes.push(change);
            }
        }
        Ok((self.edited(edits)?.with_repeated(&repeated)?, changes))
    }

    fn follow_list(
        &self,
        ours: &Declaration,
        readings: &[Module],
        drops_unknown: bool,
    ) -> Option<(ListChange, ListEdit, Vec<AttrPath>)> {
        let beneath: Vec<_> =
            readings.iter().filter_map(|module| Some((module, module.declared(&ours.address)?))).collect();
        beneath.first()?;
        let is_ignored_beneath = |path: &AttrPath| beneath.iter().any(|(_, resource)| resource.ignores(path));
        let is_unknown = |path: &AttrPath| {
            beneath.iter().all(|(module, resource)| {
                matches!(module.evidence(resource, path), Evidence::Refused(Refusal::Missing(_)))
                    && module.is_certainly_refused(resource, path)
            })
        };
        let (repeated, added) = (self.repeated(ours), PathSet::from_iter(&self.added(ours)));
        let is_gone = |path: &AttrPath| {
            if added.contains(path) {
                drops_unknown && is_unknown(path)
            } else {
                !is_ignored_beneath(path) && !self.is_placeholder(ours, path)
            }
        };
        let removed = self.removed(ours);
        let (gone, kept): (Vec<_>, Vec<_>) = ours.list.paths().enumerate().partition(|(_, path)| is_gone(path));
        let kept: PathSet = kept.into_iter().map(|(_, path)| path).collect();

        let listed_beneath: IndexSet<_> = beneath.iter().flat_map(|(_, resource)| resource.ignored().paths()).collect();
        let missing: Vec<_> = listed_beneath
            .into_iter()
            .filter(|path| !ours.list.is_all() && !kept.covers(path) && !removed.contains(path))
            .cloned()
            .collect();
        if gone.is_empty() && missing.is_empty() {
            return None;
        }
        let mut edit = ListEdit::dropping(gone.iter().map(|(position, _)| *position));
        edit.merge(ListEdit::adding(&missing, Some(Comment::new("The module's own.", None))));
        // What was asked for stays ours, even if the module ignores it too for now.
        let still_repeated = repeated.iter().filter(|path| is_ignored_beneath(path));
        let now_repeated = still_repeated.chain(&missing).filter(|path| !added.contains(path));
        let now_repeated: IndexSet<_> = now_repeated.cloned().collect();
        let gone = gone.into_iter().map(|(_, path)| path.clone()).collect();
        Some((
            ListChange { address: ours.address.clone(), missing, gone },
            edit,
            now_repeated.into_iter().collect::<Vec<_>>(),
        ))
    }
}
