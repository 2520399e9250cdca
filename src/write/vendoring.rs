//! The steps by which a vendored copy is made, replaced or taken away, in an order that is safe to interrupt.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::batch::Batch;
use super::event::{VendorEvent, WriteEvent};
use super::override_draft::{OverrideDraft, OverrideDrafts, override_changes};
use crate::config::vendor::{CallEdit, CallEdits, PackageFile, RECORD_FILE, edit_calls};
use crate::language::edit::EditError;
use crate::project::{Graph, NewCopy, VendoredCopy};
use crate::system::disk::{FileChange, FileKind};
use crate::system::paths::relative;
use crate::system::problem::Problem;
use crate::system::text::Text;

/// `copies` are those of the calls in one directory. `batch` is that directory's, and may already hold edits to them.
pub(super) fn add_vendored(graph: &Graph, copies: Vec<(&VendoredCopy, OverrideDrafts)>, batch: &mut Batch) {
    let mut callers: BTreeMap<&Path, (&Text, CallEdits)> = BTreeMap::new();
    let mut steps = OrderedChanges::default();
    for (copy, drafts) in copies {
        let (_, calls) = callers.entry(&copy.caller.path).or_insert((&copy.caller.document.text, CallEdits::new()));
        let added = Vendoring { copy, batch, calls, steps: &mut steps }.add(graph, drafts);
        batch.add(&copy.root, added.map(|()| None));
    }
    for (path, (before, calls)) in callers.into_iter().filter(|(_, (_, calls))| !calls.is_empty()) {
        if let Err(error) = batch.amend(path, before, |text| edit_calls(text, &calls)) {
            batch.problems.push(Problem::in_file(path, error));
        }
    }
    batch.changes.splice(..0, steps.before_calls);
    batch.changes.extend(steps.after_calls);
}

/// The changes to copies, in their order. A call never leads to a copy that is not whole, and wherever a run is
/// killed, a record marks the copy's folder and the next run can go on.
#[derive(Default)]
struct OrderedChanges {
    before_calls: Vec<FileChange>,
    after_calls: Vec<FileChange>,
}

struct Vendoring<'a, 'g> {
    copy: &'g VendoredCopy,
    batch: &'a mut Batch,
    /// The edits to the file that holds the call.
    calls: &'a mut CallEdits<'g>,
    steps: &'a mut OrderedChanges,
}

impl Vendoring<'_, '_> {
    fn add(&mut self, graph: &Graph, mut drafts: OverrideDrafts) -> Result<(), EditError> {
        let (copy, mut overrides) = (self.copy, Vec::new());
        let (mut is_needed, mut commented) = (false, None);
        for (position, id) in copy.folders.iter().enumerate() {
            let folder = &graph[*id];
            if let Some(ours) = folder.ours().filter(|ours| ours.file.handwritten_comments().next().is_some()) {
                commented = Some(ours.member.file.path.clone());
            }
            // Once the call points at the copy, nothing reads the overrides in the download.
            let downloaded = copy.new_copy.as_ref().and_then(|new_copy| new_copy.overrides.get(position)?.as_ref());
            let Some(draft) = drafts.remove(id).or_else(|| downloaded.map(|_| OverrideDraft::default())) else {
                is_needed |= folder.ours().is_some_and(|ours| !ours.file.is_empty());
                continue;
            };
            let mut new = draft.finish(folder)?;
            if let Some(downloaded) = downloaded {
                new = new.merged_with(downloaded)?;
            }
            is_needed |= !new.is_empty();
            overrides.extend(override_changes(folder, &new)?);
        }
        let kept_for = copy.edited.clone().or(commented).filter(|_| !is_needed);
        if let Some(file) = &kept_for {
            self.note(VendorEvent::Kept(file.clone()));
        }
        match &copy.new_copy {
            _ if !is_needed && kept_for.is_none() => self.undo(overrides),
            Some(new_copy) => self.copy_in(new_copy, &graph[copy.folders[0]].directory, overrides),
            None => self.steps.before_calls.extend(overrides),
        }
        Ok(())
    }

    fn copy_in(&mut self, new_copy: &NewCopy, module: &Path, mut overrides: Vec<FileChange>) {
        let copy = self.copy;
        let path = relative(module, &self.batch.directory);
        let path = if path.starts_with("../") { path } else { format!("./{path}") };
        self.calls.insert(&copy.call, CallEdit::PointAtCopy { upstream: &copy.upstream, path });

        let bytes = new_copy.files.values().map(|file| file.text.len()).sum();
        self.note(VendorEvent::Copied { source: copy.upstream.label(), files: new_copy.files.len(), bytes });
        new_copy.stray_links.iter().for_each(|link| self.note(VendorEvent::StrayLink(link.clone())));
        if new_copy.uses_module_path && copy.on_disk.is_none() {
            self.note(VendorEvent::MovesModulePath);
        }

        let mut present = new_copy.present.clone();
        for change in &mut overrides {
            let remnant = change.path.strip_prefix(&copy.root).ok().and_then(|inside| present.remove(inside));
            change.before = remnant.map(|file| file.text).or(change.before.take());
        }
        let (mut record, mut written) = (None, Vec::new());
        for (path, file) in &new_copy.files {
            let old = present.remove(path);
            if old.as_ref().is_none_or(|old| *old.text != *file.text || old.is_executable != file.is_executable) {
                let change = self.copied(path, old.as_ref(), Some(file));
                if path == Path::new(RECORD_FILE) { record = Some(change) } else { written.push(change) }
            }
        }
        // A file may have become a folder, or a folder a file.
        let is_in_the_way = |path: &Path| {
            path.ancestors().any(|each| new_copy.files.contains_key(each))
                || new_copy.files.range(path.to_owned()..).next().is_some_and(|(next, _)| next.starts_with(path))
        };
        let deletion = |(path, file): (&PathBuf, &PackageFile)| self.copied(path, Some(file), None);
        let first: Vec<_> = present.iter().filter(|(path, _)| is_in_the_way(path)).map(deletion).collect();
        let last: Vec<_> = present.iter().filter(|(path, _)| !is_in_the_way(path)).map(deletion).collect();
        // An old record stays for as long as anything of the old version does.
        let new_record = record.take_if(|_| copy.on_disk.is_none());
        self.steps.before_calls.extend(new_record.into_iter().chain(first).chain(written).chain(overrides));
        self.steps.after_calls.extend(last.into_iter().chain(record));
    }

    fn undo(&mut self, overrides: Vec<FileChange>) {
        let copy = self.copy;
        let Some(on_disk) = &copy.on_disk else { return };
        self.calls.insert(&copy.call, CallEdit::Restore(&copy.upstream));
        self.note(VendorEvent::Removed);
        let files = copy.new_copy.as_ref().map_or(&on_disk.files, |new_copy| &new_copy.present);
        let mut deletions: Vec<_> = files.iter().map(|(path, file)| self.copied(path, Some(file), None)).collect();
        deletions.sort_by_key(|change| change.path == copy.root.join(RECORD_FILE));
        self.steps.after_calls.extend(overrides.into_iter().chain(deletions));
    }

    fn copied(&self, path: &Path, before: Option<&PackageFile>, after: Option<&PackageFile>) -> FileChange {
        let [was_executable, is_executable] = [before, after].map(|file| file.is_some_and(|file| file.is_executable));
        let [before, after] = [before, after].map(|file| Some(file?.text.clone()));
        let kind = FileKind::Copied { was_executable, is_executable };
        FileChange { kind, ..FileChange::new(&self.copy.root.join(path), before, after) }
    }

    fn note(&mut self, event: VendorEvent) {
        self.batch.events.push(WriteEvent::Vendored(self.copy.root.clone(), event));
    }
}
