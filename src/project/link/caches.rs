//! How far the code of a unit can be trusted, given what lies in its caches.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use path_clean::PathClean;

use super::assembler::UnitCode;
use super::draft::FolderDraft;
use crate::config::terraform::ConfigFile;
use crate::config::terragrunt::{Integrity, ModuleSource, NoCode, integrity, leftover_files};
use crate::project::graph::{MissingCode, UnitNode};
use crate::project::shared_code::CodeDoubt;

/// Fails if the code is from a cache that is not the module.
pub(super) fn code_doubt(
    node: &UnitNode,
    code: &UnitCode,
    drafts: &[(PathBuf, FolderDraft)],
) -> Result<Option<CodeDoubt>, MissingCode> {
    let mut doubt = None;
    if let UnitCode::Foreign { root, module, is_cache: true } = code {
        let is_immutable = matches!(&node.source, Some(ModuleSource::Remote(remote)) if remote.is_immutable());
        doubt = match integrity(&node.unit, root, drafts.iter().map(|(path, _)| module.join(path).clean())) {
            Integrity::Broken(file) => return Err(MissingCode::Remote(NoCode::ChangedCache(file))),
            Integrity::Unknown => Some(CodeDoubt::Incomplete),
            Integrity::Whole if is_immutable => None,
            Integrity::Whole => Some(CodeDoubt::MovedTag),
        };
    }
    let leftover = drafts.iter().find_map(|(path, draft)| leftover_with_resource(node, path, draft));
    Ok(leftover.map(CodeDoubt::Leftover).or(doubt))
}

/// A file in a cache that keeps a resource alive which the folder's override names, and its code lacks.
fn leftover_with_resource(node: &UnitNode, path: &Path, FolderDraft { folder, .. }: &FolderDraft) -> Option<PathBuf> {
    let ours = folder.ours().filter(|_| !node.caches.is_empty())?;
    let mut lacking: HashSet<_> = ours.file.file.resources.iter().map(|each| &each.address).collect();
    let files = folder.members.iter().map(|member| &member.file).filter(|file| !file.name.is_override());
    for declaration in files.flat_map(|file| &file.resources) {
        lacking.remove(&declaration.address);
    }
    if lacking.is_empty() {
        return None;
    }
    let left_in = |directory| leftover_files(&node.unit, &node.caches, directory).into_iter();
    let declares = |file: &ConfigFile| {
        !file.name.is_override() && file.resources.iter().any(|each| lacking.contains(&each.address))
    };
    // No call leads to the folder any more, unless a leftover has one.
    let caller = || left_in(Path::new(".")).find(|file| folder.paths.is_empty() && !file.calls.is_empty());
    left_in(path).find(declares).or_else(caller).map(|file| file.path)
}
