//! The changes to copies of modules: an override file in an installed one, and the whole life of a vendored one.

use std::path::Path;

use super::batch::Batch;
use super::drafts::{OverrideDraft, Overrides};
use crate::analyze::{NoteKind, VendorEvent, VendorNote};
use crate::disk::{Change, FileKind};
use crate::edit::EditError;
use crate::overrides::OverrideFile;
use crate::paths::relative;
use crate::project::{Folder, Graph, VendoredCopy};
use crate::syntax::Text;
use crate::vendor::{point_at_copy, restore};

/// Makes `new` the folder's override file. An empty one is deleted.
pub(super) fn override_changes(folder: &Folder, new: &OverrideFile) -> Vec<Change> {
    let after = if new.is_empty() { None } else { Some(new.file.document.text.clone()) };
    let mut changes = vec![Change::new(&folder.directory.join(new.name()), None, after)];
    if let Some(old) = folder.ours().map(|ours| &ours.member.file) {
        let before = Some(old.document.text.clone());
        if old.path == changes[0].path {
            changes[0].before = before;
        } else {
            changes.push(Change::new(&old.path, before, None));
        }
    }
    changes.retain(|change| change.before.as_deref() != change.after.as_deref());
    changes
}

/// `batch` is that of the caller's directory, and may already hold an edit to the caller.
pub(super) fn add_vendored(graph: &Graph, copy: &VendoredCopy, drafts: Overrides, batch: &mut Batch) {
    let changes = Vendoring { copy, batch }.changes(graph, drafts);
    batch.add(&copy.root, changes);
    // The call never leads to a copy that is not whole.
    batch.changes.sort_by_key(|change| {
        (change.after.is_none(), change.kind == FileKind::Edited && change.path.parent() == Some(&batch.directory))
    });
}

struct Vendoring<'a> {
    copy: &'a VendoredCopy,
    batch: &'a mut Batch,
}

impl Vendoring<'_> {
    fn changes(&mut self, graph: &Graph, mut drafts: Overrides) -> Result<Vec<Change>, EditError> {
        let (copy, mut changes, mut is_needed) = (self.copy, Vec::new(), false);
        // Once the call points at the copy, nothing reads the overrides in the download.
        let first_arrival = copy.arriving.as_ref().filter(|_| copy.on_disk.is_none());
        for (position, id) in copy.folders.iter().enumerate() {
            let installed = first_arrival.and_then(|arriving| arriving.overrides.get(position)?.as_ref());
            let Some(draft) = drafts.remove(id).or_else(|| installed.map(|_| OverrideDraft::default())) else {
                is_needed |= graph[*id].ours().is_some();
                continue;
            };
            let mut new = draft.finish(&graph[*id])?;
            if let Some(installed) = installed {
                new = new.absorbing(installed)?;
            }
            is_needed |= !new.is_empty();
            changes.extend(override_changes(&graph[*id], &new));
        }
        if is_needed {
            changes.extend(self.arrive(&graph[copy.folders[0]].directory)?);
        } else {
            changes.extend(self.undo()?);
        }
        Ok(changes)
    }

    fn arrive(&mut self, module: &Path) -> Result<Vec<Change>, EditError> {
        let copy = self.copy;
        let Some(arriving) = &copy.arriving else { return Ok(Vec::new()) };
        let path = relative(module, &self.batch.directory);
        let source = if path.starts_with("../") { path } else { format!("./{path}") };
        self.edit_caller(|text| point_at_copy(text, &copy.call, &copy.upstream, &source))?;

        let bytes = arriving.files.values().map(|file| file.text.len()).sum();
        self.note(VendorEvent::Copied { source: copy.upstream.label(), files: arriving.files.len(), bytes });
        arriving.stray_links.iter().for_each(|link| self.note(VendorEvent::StrayLink(link.clone())));
        if arriving.uses_module_path && copy.on_disk.is_none() {
            self.note(VendorEvent::MovesModulePath);
        }
        let old = |path: &Path| Some(copy.on_disk.as_ref()?.files.get(path)?.text.clone());
        let written = arriving
            .files
            .iter()
            .map(|(path, file)| self.copied(path, old(path), Some(file.text.clone()), file.is_executable));
        let written = written.filter(|change| change.before.as_deref() != change.after.as_deref());
        Ok(written.chain(self.deletions(|path| !arriving.files.contains_key(path))).collect())
    }

    fn undo(&mut self) -> Result<Vec<Change>, EditError> {
        let copy = self.copy;
        let Some(on_disk) = &copy.on_disk else { return Ok(Vec::new()) };
        if let Some(edited) = &on_disk.edited {
            self.note(VendorEvent::Kept(edited.clone()));
            return Ok(Vec::new());
        }
        self.edit_caller(|text| restore(text, &copy.call, &copy.upstream))?;
        self.note(VendorEvent::Removed);
        Ok(self.deletions(|_| true))
    }

    fn deletions(&self, is_gone: impl Fn(&Path) -> bool) -> Vec<Change> {
        let files = self.copy.on_disk.iter().flat_map(|on_disk| &on_disk.files).filter(|(path, _)| is_gone(path));
        files.map(|(path, file)| self.copied(path, Some(file.text.clone()), None, file.is_executable)).collect()
    }

    fn copied(&self, path: &Path, before: Option<Text>, after: Option<Text>, is_executable: bool) -> Change {
        Change { kind: FileKind::Copied { is_executable }, ..Change::new(&self.copy.root.join(path), before, after) }
    }

    fn edit_caller(&mut self, edit: impl FnOnce(&Text) -> Result<Text, EditError>) -> Result<(), EditError> {
        self.batch.amend(&self.copy.caller.path, &self.copy.caller.document.text, edit)
    }

    fn note(&mut self, event: VendorEvent) {
        self.batch.notes.push(NoteKind::Vendored(VendorNote { root: self.copy.root.clone(), event }));
    }
}
