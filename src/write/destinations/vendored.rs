//! An override file in a copy of a remote module that the user commits. The first change makes the copy and points
//! the call at it, and the last removal undoes that.

use std::collections::BTreeMap;
use std::path::Path;

use crate::project::{Focus, FolderId, Graph, NewCopy, VendoredCopy};
use crate::write::batch::Batches;
use crate::write::callers::VendoredCallers;
use crate::write::obstacle::Obstacle;
use crate::write::override_draft::{OverrideDrafts, StaleOverrides};
use crate::write::vendoring::add_vendored;

pub fn accept(
    focus: &Focus,
    folder: FolderId,
    copy: &VendoredCopy,
    stale: StaleOverrides,
    callers: &VendoredCallers,
) -> Result<(), Obstacle> {
    if !focus.covers_in(folder, copy.user_file.listed()) {
        Err(Obstacle::not_covered(copy.user_file.listed()))
    } else if copy.is_shared {
        Err(Obstacle::SharedCopy(copy.root.clone()))
    } else if copy.is_behind && stale != StaleOverrides::EditAsTheyAre {
        Err(Obstacle::Stale)
    } else {
        copy.new_copy.as_ref().map_or(Ok(()), |new| accept_new_copy(focus.graph, copy, new, callers))
    }
}

/// Whether the call can be pointed at the copy without breaking a configuration that reads the call.
fn accept_new_copy(
    graph: &Graph,
    copy: &VendoredCopy,
    new: &NewCopy,
    callers: &VendoredCallers,
) -> Result<(), Obstacle> {
    let (file, upstream) = (&copy.caller, &copy.upstream);
    let fits_a_comment =
        !upstream.source.contains(char::is_whitespace) && !upstream.comment().contains(char::is_control);
    let is_plain = !file.name.is_json && !file.name.is_override() && !file.is_generated;
    if new.is_folder_taken {
        Err(Obstacle::CopyFolderTaken(copy.root.clone()))
    } else if !is_plain || callers.is_linked_to(copy) || !fits_a_comment {
        Err(Obstacle::CallNotEditable)
    } else if !callers.has_one_written_source(copy) {
        Err(Obstacle::UnclearSource)
    } else if let Some(file) = callers.file_using_download(copy) {
        Err(Obstacle::DownloadIsUsed(file.clone()))
    } else if let Some(path) = callers.left_behind(graph, copy, new) {
        Err(Obstacle::CopyLeftBehind(path))
    } else if new.is_ignored_by_git {
        Err(Obstacle::CopyIgnoredByGit(copy.root.clone()))
    } else if let Some(path) = &new.needs_outside {
        Err(Obstacle::NeedsOutside(path.clone()))
    } else if let Some(path) = &new.reads_ignore_file {
        Err(Obstacle::ReadsIgnoreFile(path.clone()))
    } else {
        Ok(())
    }
}

/// `drafts` are by the position of each copy. `batches` may have changed the files of the calls already.
pub fn finish(graph: &Graph, drafts: BTreeMap<usize, OverrideDrafts>, batches: &mut Batches) {
    let mut by_directory: BTreeMap<&Path, Vec<_>> = BTreeMap::new();
    for (position, drafts) in drafts {
        let copy = &graph.copies[position];
        by_directory.entry(copy.caller.path.parent().unwrap_or(&copy.root)).or_default().push((copy, drafts));
    }
    for (directory, copies) in by_directory {
        add_vendored(graph, copies, batches.of_directory(directory));
    }
}
