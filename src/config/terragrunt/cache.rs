//! Finds a download in `.terragrunt-cache`, but only if it is of this very source and version.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use indexmap::IndexSet;
use path_clean::PathClean;
use walkdir::WalkDir;

use super::source::Remote;
use super::unit::Unit;
use crate::config::terraform::FileName;
use crate::system::digest::digest;
use crate::system::disk::{Disk, EntryKind};

pub const CACHE_FOLDER: &str = ".terragrunt-cache";
const MANIFEST: &str = ".terragrunt-module-manifest";

/// The folders in which Terragrunt keeps the unit's downloads, the likeliest first. Each holds one folder for each
/// source that the unit has had. `download_dir` is what the environment names in the place of `.terragrunt-cache`.
pub fn cache_folders(unit: &Unit, download_dir: Option<&Path>) -> Vec<PathBuf> {
    let directory = unit.directory();
    let entries = fs::read_dir(directory.join(CACHE_FOLDER)).into_iter().flatten().flatten();
    let mut beside: Vec<_> = entries.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    if beside.is_empty() && download_dir.is_none() && unit.download_dir.is_none() {
        return beside;
    }
    // The first level is named after the unit's absolute path, which differs in a container.
    let own_name = digest(&*directory.to_string_lossy());
    beside.sort_by_key(|folder| (!folder.ends_with(&own_name), folder.clone()));
    // A relative path starts where Terragrunt was run: in the unit, or with `run --all` somewhere above it.
    let moved = download_dir.into_iter().chain(unit.download_dir.as_deref()).flat_map(|moved| {
        let starts = directory.ancestors().take(if moved.is_absolute() { 1 } else { usize::MAX });
        let folder = moved.join(&own_name);
        starts.map(move |start| start.join(&folder).clean())
    });
    let folders: IndexSet<_> = moved.filter(|folder| folder.is_dir()).chain(beside).collect();
    folders.into_iter().collect()
}

/// The root of each download in a unit's cache folders, whatever its source.
pub fn downloads_in(folders: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    let entries = folders.iter().flat_map(|folder| Disk::default().list(folder).unwrap_or_default());
    entries.filter(|entry| entry.kind == EntryKind::Directory).map(|entry| entry.path)
}

/// The root of the download, in one of a unit's cache folders.
pub(super) fn find(unit_directory: &Path, copies: &[PathBuf], remote: &Remote) -> Option<PathBuf> {
    let (names, version) = (canonical_roots(remote).map(|root| digest(&root)), digest(canonical_query(remote)));
    let mut candidates = copies.iter().flat_map(|copy| names.iter().map(|name| copy.join(name)));
    let root = candidates.find(|root| {
        let held = Disk::default().read(&root.join(".terragrunt-source-version"));
        held.is_ok_and(|held| held.trim_ascii() == version.as_bytes())
    })?;
    if has_leftovers(&root.join(&remote.subdirectory).clean(), unit_directory) { None } else { Some(root) }
}

/// Whether the cache still holds a copy of a file that the unit no longer has. It would pass for the
/// module's own, and may have taken the place of one that is.
fn has_leftovers(module: &Path, unit_directory: &Path) -> bool {
    let folders = WalkDir::new(module).into_iter().filter_entry(|entry| {
        entry.file_type().is_dir() && (entry.depth() == 0 || entry.path().join(MANIFEST).is_file())
    });
    folders.flatten().any(|folder| {
        let own = unit_directory.join(folder.path().strip_prefix(module).unwrap_or(Path::new("")));
        copied_files(folder.path()).iter().any(|name| !own.join(name).exists())
    })
}

/// The configuration files in a folder of the cache that came from the unit.
pub fn copied_files(folder: &Path) -> Vec<String> {
    // Their paths stand in it as plain text, and Go's binary encoding puts a zero after each.
    let Ok(manifest) = Disk::default().read(&folder.join(MANIFEST)) else { return Vec::new() };
    let own_name = folder.clean().file_name().unwrap_or_default().to_string_lossy().into_owned();
    let start = format!("{own_name}/");
    let names = manifest.split(|&byte| byte == 0).filter_map(|record| {
        let record = String::from_utf8_lossy(record).replace(MAIN_SEPARATOR, "/");
        let (_, name) = record.rsplit_once(&start)?;
        FileName::parse(name).filter(|name| folder.join(&name.full).is_file())
    });
    names.map(|name| name.full).collect()
}

/// Terragrunt expands shorthand before it hashes an address.
fn canonical_roots(remote: &Remote) -> [String; 4] {
    let (root, repository) = (remote.root.trim_start_matches("git::"), remote.repository());
    let over_ssh = if root.contains("://") { root.to_owned() } else { format!("ssh://{}", root.replacen(':', "/", 1)) };
    [
        remote.root.clone(),
        format!("git::{over_ssh}"),
        format!("git::https://{repository}.git"),
        format!("git::https://{repository}"),
    ]
}

fn canonical_query(remote: &Remote) -> String {
    let mut pairs: Vec<_> = form_urlencoded::parse(remote.query.as_bytes()).collect();
    pairs.sort_by(|a, b| a.0.cmp(&b.0));
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::terragrunt::ModuleSource;

    #[test]
    fn a_cache_counts_only_for_its_version_and_without_leftovers() {
        let unit = tempfile::tempdir().unwrap();
        let root = unit.path().join(".terragrunt-cache/moved").join(digest("git::https://github.com/a/b.git"));
        fs::create_dir_all(root.join("app")).unwrap();
        fs::write(root.join(".terragrunt-source-version"), digest("depth=1&ref=v1")).unwrap();
        fs::write(root.join("app/extra.tf"), "").unwrap();
        let found = |query| match ModuleSource::parse(&format!("github.com/a/b//app?{query}"), unit.path()) {
            ModuleSource::Remote(remote) => find(unit.path(), &[root.parent().unwrap().to_owned()], &remote),
            ModuleSource::Local { .. } => unreachable!(),
        };
        assert_eq!((found("ref=v1&depth=1"), found("ref=v2&depth=1")), (Some(root.clone()), None));

        fs::write(root.join("app/.terragrunt-module-manifest"), "\u{1}/elsewhere/app/extra.tfvars\0").unwrap();
        assert_eq!(found("ref=v1&depth=1"), Some(root.clone()));
        fs::write(root.join("app/.terragrunt-module-manifest"), "\u{1}/elsewhere/app/extra.tf\0").unwrap();
        assert_eq!(found("ref=v1&depth=1"), None);
        fs::write(unit.path().join("extra.tf"), "").unwrap();
        assert_eq!(found("ref=v1&depth=1"), Some(root));
    }
}
