//! What a vendored copy is going to hold, and where its folders are going to lie.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use path_clean::PathClean;

use super::draft::FolderDraft;
use super::loader::Loader;
use super::overrides;
use super::remote_module::RemoteModule;
use crate::config::overrides::{OverrideFile, is_our_file_name};
use crate::config::terraform::FileName;
use crate::config::vendor::{ExistingCopy, IGNORE_FILE, Package, PathMentions, keep_all_in_git, with_record};
use crate::project::graph::{CallTarget, Folder, MissingCode};
use crate::project::shared_code::NewCopy;

/// The files of a copy of `remote_module`, whose download is `from`, at `root`.
pub(super) fn new_copy(
    loader: &Loader,
    remote_module: &RemoteModule,
    from: &Path,
    root: &Path,
    label: &str,
) -> Result<NewCopy, MissingCode> {
    let folders = || remote_module.drafts.values().map(|draft| &draft.folder);
    let mentions =
        PathMentions::of(folders().flat_map(|folder| &folder.members).map(|member| &member.file.document.text));
    let modules: Vec<_> = remote_module.drafts.keys().cloned().collect();
    let mut package =
        Package::read(from, &modules, &mentions).map_err(|problem| MissingCode::Broken(problem.into()))?;

    let is_code = |path: &Path| {
        let is_named_so = path.file_name().is_some_and(|name| FileName::parse(&name.to_string_lossy()).is_some());
        is_named_so && from.join(path).parent().is_some_and(|directory| remote_module.drafts.contains_key(directory))
    };
    let is_needed = |link: &&PathBuf| is_code(link) || modules.iter().any(|module| module.starts_with(from.join(link)));
    let leaving = folders().flat_map(|folder| &folder.calls).find(|call| call.target == CallTarget::NotCopied);
    let outside =
        package.stray_links.iter().find(is_needed).cloned().or_else(|| leaving?.source.as_ref().map(PathBuf::from));
    let is_read = |path: &&PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut hidden = path.iter().filter_map(OsStr::to_str).filter(|part| part.starts_with('.'));
        is_code(path) || mentions.names(hidden.next().unwrap_or(&name))
    };
    let read = package.files.keys().filter(is_read).cloned().collect();

    let inside: Vec<_> = modules.iter().filter_map(|module| Some(module.strip_prefix(from).ok()?.to_owned())).collect();
    let changed = keep_all_in_git(&mut package.files, &inside, |path| {
        loader.reader.inheritance.is_listed_above(root, &root.join(path))
    });
    let is_beside_code = |list: &PathBuf| inside.iter().any(|module| list.parent() == Some(module));
    let needed_as_it_is = changed.into_iter().find(is_beside_code).filter(|_| mentions.names_beside_code(IGNORE_FILE));
    Ok(NewCopy {
        read,
        present: BTreeMap::new(),
        overrides: modules.iter().map(|directory| override_in(loader, remote_module, directory)).collect(),
        files: with_record(package.files, label),
        stray_links: package.stray_links,
        uses_module_path: mentions.uses_module_path(),
        needs_outside: outside,
        reads_ignore_file: needed_as_it_is,
        is_ignored_by_git: loader.reader.inheritance.is_ignored(root, true),
        is_folder_taken: false,
    })
}

fn override_in(loader: &Loader, remote_module: &RemoteModule, directory: &Path) -> Option<OverrideFile> {
    overrides::take_ours(&mut remote_module.members_in(loader, directory).ok()?).map(|ours| ours.file)
}

/// Moves the folders from where their code was read to the copy, and finds the overrides that it holds.
pub(super) fn move_to_copy(
    loader: &Loader,
    remote_module: &mut RemoteModule,
    (from, root): (&Path, &Path),
    copy: Option<&ExistingCopy>,
    label: &str,
) -> Result<(), MissingCode> {
    // An override may lie where the module no longer has code.
    let settings = Arc::clone(&remote_module.drafts[0].folder.settings);
    for inside in copy.iter().flat_map(|copy| &copy.overridden) {
        let empty = || FolderDraft {
            folder: Folder { settings: Arc::clone(&settings), ..Folder::default() },
            edges: Vec::new(),
        };
        remote_module.drafts.entry(from.join(inside).clean()).or_insert_with(empty);
    }
    for position in 0..remote_module.drafts.len() {
        let inside =
            remote_module.drafts.get_index(position).and_then(|(directory, _)| directory.strip_prefix(from).ok());
        let directory = root.join(inside.unwrap_or(Path::new(""))).clean();
        let present = if copy.is_some() { remote_module.members_in(loader, &directory) } else { Ok(Vec::new()) };
        let ours = present.map_err(|problem| MissingCode::Broken(problem.into()))?.into_iter();

        let folder = &mut remote_module.drafts[position].folder;
        let mut members = folder.members.clone();
        members.extend(ours.filter(|member| is_our_file_name(&member.file.name.full)));
        folder.override_location =
            Some(overrides::of_copy(copy.map(|_| directory.as_path()), &mut members, label.to_owned()));
        folder.directory = directory;
    }
    Ok(())
}
