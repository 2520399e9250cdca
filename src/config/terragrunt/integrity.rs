//! Whether a download in Terragrunt's cache still is the module. Anything may have changed or deleted its files.

use std::path::{Path, PathBuf};

use super::cache::copied_files;
use super::clone::TrackedFiles;
use super::leftovers::is_put_right;
use super::unit::Unit;
use crate::config::terraform::{FileName, TERRAGRUNT_SIGNATURE};
use crate::system::disk::Disk;

#[derive(Debug, PartialEq, Eq)]
pub enum Integrity {
    Whole,
    /// Only a clone has a list of its files.
    Unknown,
    /// This file is missing, was changed, or is not the module's.
    Broken(PathBuf),
}

/// Looks at the configuration files in `directories`, which lie in the download `root`.
pub fn integrity(unit: &Unit, root: &Path, directories: impl Iterator<Item = PathBuf>) -> Integrity {
    let Some(tracked) = TrackedFiles::read(root) else { return Integrity::Unknown };
    let mut integrity = Integrity::Whole;
    for directory in directories {
        let Ok(inside) = directory.strip_prefix(root) else { continue };
        if !tracked.lists_contents_of(inside) {
            integrity = Integrity::Unknown;
            continue;
        }
        let from_unit = copied_files(&directory);
        let present = Disk::default().list(&directory).unwrap_or_default().into_iter().map(|entry| entry.path);
        let mut files: Vec<_> = tracked.files_in(inside).map(|file| root.join(file)).chain(present).collect();
        files.sort();
        files.dedup();
        let is_wrong = |file: &PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if FileName::parse(&name).is_none() || from_unit.contains(&name) || is_put_right(unit, root, file) {
                return false;
            }
            let (path, Ok(text)) = (inside.join(name), Disk::default().read(file)) else { return true };
            // A signed file that hides none of the module's is known for what it is.
            if tracked.has(&path) {
                !tracked.is_unchanged(&path, &text)
            } else {
                !text.starts_with(TERRAGRUNT_SIGNATURE)
            }
        };
        if let Some(file) = files.into_iter().find(is_wrong) {
            return Integrity::Broken(file);
        }
    }
    integrity
}
