//! Reads one ref of a git work tree, whichever commit is checked out there.

use std::fs;
use std::path::{Component, Path};
use std::process::Command;

use super::fetch::Download;
use crate::system::disk::set_executable;
use crate::system::git;
use crate::system::paths::RealPath;

const READ: [&str; 10] = ["tf", "tofu", "json", "hcl", "tfvars", "yaml", "yml", "tpl", "tftpl", "txt"];

/// A file in the output of `git ls-tree`.
struct Blob<'a> {
    id: &'a str,
    path: &'a Path,
    is_link: bool,
    is_executable: bool,
}

/// Copies the configuration files and the links of a ref into a temporary folder, or with `is_whole` all its files.
/// `None` if git cannot be run, or the repository does not have the ref.
pub(super) fn export(work_tree: &Path, revision: &str, is_whole: bool) -> Option<Download> {
    // A registry's version is a tag with a `v`, and a branch may never have been checked out.
    let spellings = [revision.to_owned(), format!("v{revision}"), format!("origin/{revision}")];
    let list = |name: &String| {
        git::output(offline_git(work_tree).args(["ls-tree", "-r", "-z", "--end-of-options", name])).ok()
    };
    let listing = String::from_utf8_lossy(&spellings.iter().find_map(list)?).into_owned();
    let mut blobs: Vec<_> =
        listing.split('\0').filter_map(Blob::parse).filter(|blob| is_whole || blob.is_read()).collect();
    // Links come last, so that nothing is written through one.
    blobs.sort_by_key(|blob| blob.is_link);

    let ids: Vec<_> = blobs.iter().map(|blob| blob.id.to_owned()).collect();
    let contents = git::blobs(&mut offline_git(work_tree), &ids).ok()?;
    let folder = tempfile::Builder::new().prefix("tfsteady-").tempdir().ok()?;
    let root = folder.path().real_path().ok()?;
    for (blob, contents) in blobs.iter().zip(contents) {
        blob.write(&root, &contents?)?;
    }
    Some(Download { root, _folder: Some(folder) })
}

/// A clone that lacks some files must not fetch them, since only `--fetch` may use the network.
fn offline_git(work_tree: &Path) -> Command {
    let mut command = git::command(work_tree);
    command.env("GIT_NO_LAZY_FETCH", "1");
    command
}

impl<'a> Blob<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (facts, path) = line.split_once('\t')?;
        let (mode, id) = facts.split_once(" blob ")?;
        let (path, is_link) = (Path::new(path), mode == "120000");
        let is_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
        is_inside.then_some(Self { id, path, is_link, is_executable: mode == "100755" })
    }

    /// A unit's template may read data files beside it.
    fn is_read(&self) -> bool {
        self.is_link || self.path.extension().is_some_and(|extension| READ.iter().any(|known| extension == *known))
    }

    fn write(&self, root: &Path, contents: &[u8]) -> Option<()> {
        let path = root.join(self.path);
        if path.ancestors().take_while(|part| *part != root).any(Path::is_symlink) {
            return None;
        }
        fs::create_dir_all(path.parent()?).ok()?;
        #[cfg(unix)]
        if self.is_link {
            return std::os::unix::fs::symlink(str::from_utf8(contents).ok()?, path).ok();
        }
        fs::write(&path, contents).ok()?;
        set_executable(&path, self.is_executable).ok()
    }
}
