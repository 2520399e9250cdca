//! Files that Terragrunt has generated into a cache, and that no block writes any more. They stay in force.

use std::path::{Path, PathBuf};

use path_clean::PathClean;
use walkdir::WalkDir;

use super::cache::{copied_files, downloads_in};
use super::clone::TrackedFiles;
use super::eval::IfDisabled;
use super::generated::GeneratedFile;
use super::source::{ModuleSource, subdirectory_of};
use super::unit::Unit;
use crate::config::overrides::{OverrideFile, is_our_file_name};
use crate::config::terraform::{ConfigFile, FileName, TERRAGRUNT_SIGNATURE, UNKNOWN_TEXT};
use crate::language::wildcard::Wildcard;
use crate::system::disk::Disk;
use crate::system::text::Text;

/// An override of ours in a cache, whose block is gone.
#[derive(Debug)]
pub struct LeftoverOverride {
    pub path: PathBuf,
    pub text: Text,
    pub file: OverrideFile,
}

/// `folders` are the unit's cache folders, and `label` is its source as an override records it.
pub fn leftover_overrides(unit: &Unit, folders: &[PathBuf], label: Option<&str>) -> Vec<LeftoverOverride> {
    let mut leftovers = Vec::new();
    if unit.generated.is_err() {
        return leftovers;
    }
    for root in downloads_in(folders) {
        let entries = WalkDir::new(&root)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".git" && entry.file_name() != ".terraform");
        let named = entries.flatten().filter(|entry| entry.file_name().to_str().is_some_and(is_our_file_name));
        for path in named.map(walkdir::DirEntry::into_path).filter(|path| !is_put_right(unit, &root, path)) {
            let Ok(text) = Disk::default().read(&path) else { continue };
            let Some(file) = OverrideFile::read(&path, &text.whole()) else { continue };
            // A module may have a file of this name too, in a copy that it has vendored.
            let is_generated = text.starts_with(TERRAGRUNT_SIGNATURE) || label.is_some_and(|label| file.is_for(label));
            if is_generated && !is_copied(unit, &root, &path) {
                leftovers.push(LeftoverOverride { path, text, file });
            }
        }
    }
    leftovers.sort_by(|a, b| a.path.cmp(&b.path));
    leftovers
}

/// The files of the user's own blocks that are left in one directory, given from the folder that Terraform runs in.
pub fn leftover_files(unit: &Unit, folders: &[PathBuf], directory: &Path) -> Vec<ConfigFile> {
    let mut files = Vec::new();
    for root in downloads_in(folders) {
        let tracked = TrackedFiles::read(&root);
        for entry in Disk::default().list(&working_directory(unit, &root).join(directory).clean()).unwrap_or_default() {
            let Some(name) = FileName::parse(&entry.name) else { continue };
            let Ok(text) = Disk::default().read(&entry.path) else { continue };
            let inside = entry.path.strip_prefix(&root).unwrap_or(&entry.path);
            let is_generated =
                text.starts_with(TERRAGRUNT_SIGNATURE) || tracked.as_ref().is_some_and(|tracked| !tracked.has(inside));
            if is_generated && !is_put_right(unit, &root, &entry.path) && !is_from_unit(&entry.path) {
                files.extend(ConfigFile::parse(&entry.path, name, &text));
            }
        }
    }
    files
}

fn is_from_unit(file: &Path) -> bool {
    let copied = file.parent().map(copied_files).unwrap_or_default();
    copied.iter().any(|name| file.ends_with(name))
}

fn working_directory(unit: &Unit, root: &Path) -> PathBuf {
    let source = unit.written_source.clone().unwrap_or_default().unwrap_or_default();
    root.join(subdirectory_of(&source)).clean()
}

/// Whether the next run of Terragrunt writes or removes this file of the download `root`, or may.
pub(super) fn is_put_right(unit: &Unit, root: &Path, file: &Path) -> bool {
    let acts = |generated: &&GeneratedFile| {
        generated.block.is_disabled != Some(true) || generated.block.if_disabled != Some(IfDisabled::Skip)
    };
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    unit.generated_files().iter().filter(acts).any(|generated| {
        if unit.written_source.is_err() || generated.block.path.contains(UNKNOWN_TEXT) {
            Wildcard::new(&generated.name().replace(UNKNOWN_TEXT, "*")).matches(&name)
        } else {
            working_directory(unit, root).join(&generated.path).clean() == file
        }
    })
}

/// Whether the file is the source's own, or the unit's.
fn is_copied(unit: &Unit, root: &Path, file: &Path) -> bool {
    let inside = file.strip_prefix(root).unwrap_or(file);
    let is_in_source = match unit.source() {
        Ok(Some(ModuleSource::Local { root, .. })) => root.join(inside).exists(),
        _ => TrackedFiles::read(root).is_some_and(|tracked| tracked.has(inside)),
    };
    is_in_source || is_from_unit(file)
}
