//! What the `.git` folder of a download says about it. Git itself is not started.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use sha1::{Digest, Sha1};

const REGULAR_FILE: u32 = 0o10;
/// An entry of the index: ten numbers of four bytes, the object's id, and two bytes of flags.
const MODE_AT: usize = 24;
const ID_AT: usize = 40;
const FLAGS_AT: usize = 60;
const PATH_AT: usize = 62;
const HAS_MORE_FLAGS: u8 = 0x40;

/// The files that git has checked out in a clone.
#[derive(Debug)]
pub struct TrackedFiles {
    /// The id of each regular file's contents. A link or a submodule has none.
    ids: BTreeMap<PathBuf, Option<[u8; 20]>>,
}

impl TrackedFiles {
    /// `None` if `root` is no clone, or its index is damaged or in a form that git does not write by default.
    pub fn read(root: &Path) -> Option<Self> {
        let index = fs::read(root.join(".git/index")).ok()?;
        let number = |bytes: &[u8], at: usize| Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?));
        let (index, checksum) = index.split_last_chunk::<20>()?;
        if !index.starts_with(b"DIRC") || !matches!(number(index, 4)?, 2 | 3) || Sha1::digest(index)[..] != *checksum {
            return None;
        }
        let (mut ids, mut rest) = (BTreeMap::new(), index.get(12..)?);
        for _ in 0..number(index, 8)? {
            let start = if rest.get(FLAGS_AT)? & HAS_MORE_FLAGS == 0 { PATH_AT } else { PATH_AT + 2 };
            let end = start + memchr::memchr(0, rest.get(start..)?)?;
            let is_regular = number(rest, MODE_AT)? >> 12 == REGULAR_FILE;
            let id = rest[ID_AT..].first_chunk().copied().filter(|_| is_regular);
            ids.insert(String::from_utf8_lossy(&rest[start..end]).into_owned().into(), id);
            rest = rest.get((end + 1).next_multiple_of(8)..)?;
        }
        // A split index keeps most of its entries in another file.
        if rest.starts_with(b"link") { None } else { Some(Self { ids }) }
    }

    /// Whether the path is a tracked file, a folder that holds one, or lies behind a link or in a submodule.
    pub fn has(&self, path: &Path) -> bool {
        self.below(path).next().is_some() || !self.lists_contents_of(path)
    }

    /// A regular file that git has checked out in `root`, and that is gone.
    pub fn first_missing(&self, root: &Path) -> Option<PathBuf> {
        self.ids.iter().filter(|(_, id)| id.is_some()).map(|(path, _)| root.join(path)).find(|path| !path.exists())
    }

    /// False behind a link and in a submodule.
    pub fn lists_contents_of(&self, directory: &Path) -> bool {
        !directory.ancestors().any(|each| self.ids.contains_key(each))
    }

    pub fn files_in<'a>(&'a self, directory: &'a Path) -> impl Iterator<Item = &'a Path> {
        self.below(directory).filter(move |path| path.parent() == Some(directory))
    }

    fn below<'a>(&'a self, directory: &'a Path) -> impl Iterator<Item = &'a Path> {
        let later = self.ids.range(directory.to_owned()..).map(|(path, _)| path.as_path());
        later.take_while(move |path| path.starts_with(directory))
    }

    /// Whether these are the contents that git checked out, with or without a change of line endings.
    pub fn is_unchanged(&self, path: &Path, contents: &[u8]) -> bool {
        let Some(id) = self.ids.get(path) else { return false };
        let id_of = |bytes: &[u8]| -> [u8; 20] {
            Sha1::new().chain_update(format!("blob {}\0", bytes.len())).chain_update(bytes).finalize().into()
        };
        let without_returns = || contents.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<_>>();
        id.is_none_or(|id| id == id_of(contents) || id == id_of(&without_returns()))
    }
}

/// A branch may be named like a version. Only a clone tells.
pub(super) fn is_branch(root: &Path, name: &str) -> bool {
    let packed = fs::read_to_string(root.join(".git/packed-refs")).unwrap_or_default();
    let is_in = |folder: &str| {
        let full_name = format!("{folder}/{name}");
        root.join(".git").join(&full_name).is_file()
            || packed.lines().any(|line| line.split_once(' ').is_some_and(|(_, listed)| listed == full_name))
    };
    (is_in("refs/heads") || is_in("refs/remotes/origin")) && !is_in("refs/tags")
}

/// The commit of a clone that was made for a tag or for a commit.
pub(super) fn checked_out_commit(root: &Path) -> Option<String> {
    let head = fs::read_to_string(root.join(".git/HEAD")).ok()?;
    if head.starts_with("ref:") { None } else { Some(head.trim().to_owned()) }
}
