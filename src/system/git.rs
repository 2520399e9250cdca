//! Asks git about earlier commits. No command here writes the index or the work tree.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use miette::Diagnostic;
use thiserror::Error;

use super::paths::{relative, repository_root};
use super::text::{Text, lossy};

pub const HEAD: &str = "HEAD";

/// Git tries each path on each file, so with more it is quicker to name none.
const MOST_PATHS: usize = 100;

#[derive(Debug, Error, Diagnostic)]
pub enum GitError {
    #[error("git cannot be run: {0}")]
    #[diagnostic(help("Install git, and put it on PATH."))]
    NotRun(#[from] io::Error),

    #[error("git failed: {0}")]
    #[diagnostic(help("Make `git status` work in this folder."))]
    Failed(String),

    #[error("the repository has no commit `{0}`")]
    #[diagnostic(help(
        "Check the name. A clone for CI often has just one commit. To get all branches with their history, run `git fetch --depth=2147483647 origin '+refs/heads/*:refs/remotes/origin/*'`."
    ))]
    UnknownCommit(String),

    #[error("the clone is shallow, and lacks the commit at which HEAD and `{0}` parted")]
    #[diagnostic(help("Run `git fetch --unshallow`."))]
    Shallow(String),

    #[error("HEAD and `{0}` have no commit in common")]
    #[diagnostic(help("Name the branch that this one started from."))]
    Unrelated(String),
}

/// How a work tree differs from an earlier commit.
#[derive(Debug, Default)]
pub struct WorkTreeChanges {
    /// What each changed file held then. `None` if it did not exist.
    pub earlier: BTreeMap<PathBuf, Option<Text>>,
    /// The links that led elsewhere then, or were none.
    pub retargeted: BTreeSet<PathBuf>,
    /// The messages of all commits since.
    pub messages: String,
    pub has_no_commit: bool,
}

/// The work tree that a directory is in. Git takes a `.git` folder without objects for none.
pub fn work_tree_of(directory: &Path) -> Option<&Path> {
    repository_root(directory).filter(|root| is_work_tree(root))
}

pub fn is_work_tree(directory: &Path) -> bool {
    directory.join(".git").is_file() || directory.join(".git/objects").is_dir()
}

/// It changes when HEAD moves. Git is not run for it, so it can be taken often.
#[derive(Debug, PartialEq, Eq)]
pub struct HeadStamp(Vec<Option<SystemTime>>);

impl HeadStamp {
    pub fn of(work_tree: &Path) -> Self {
        let named_in = |file: &Path, prefix: &str| {
            let text = file.is_file().then(|| fs::read_to_string(file).ok())??;
            Some(text.strip_prefix(prefix)?.trim().to_owned())
        };
        // A linked work tree and a submodule have a file that names their folder.
        let own = work_tree.join(named_in(&work_tree.join(".git"), "gitdir:").as_deref().unwrap_or(".git"));
        let common = own.join(named_in(&own.join("commondir"), "").unwrap_or_default());
        let branch = named_in(&own.join(HEAD), "ref:").unwrap_or_default();
        let tables = "reftable/tables.list";
        let files =
            [own.join(HEAD), own.join(tables), common.join(tables), common.join("packed-refs"), common.join(branch)];
        let modified = |file: &PathBuf| file.metadata().ok().filter(fs::Metadata::is_file)?.modified().ok();
        Self(files.iter().map(modified).collect())
    }
}

pub fn command(work_tree: &Path) -> Command {
    let mut command = Command::new("git");
    // Inside a hook these name the repository of the commit, which may be another one.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_INDEX_FILE"] {
        command.env_remove(variable);
    }
    command.current_dir(work_tree).stdin(Stdio::null());
    command
}

pub fn output(command: &mut Command) -> Result<Vec<u8>, GitError> {
    let output = command.output()?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(GitError::Failed(lossy(&output.stderr).lines().next().unwrap_or_default().to_owned()))
}

/// The contents of each file, named by its id or as `COMMIT:PATH`. `None` if there is no such file.
pub fn blobs(command: &mut Command, names: &[String]) -> Result<Vec<Option<Vec<u8>>>, GitError> {
    if names.is_empty() {
        return Ok(Vec::new());
    }
    // A pipe would fill up while git waits for its output to be read.
    let mut input = tempfile::tempfile()?;
    input.write_all((names.join("\n") + "\n").as_bytes())?;
    input.rewind()?;
    let all =
        output(command.args(["cat-file", "--batch=%(objecttype) %(objectsize)", "--follow-symlinks"]).stdin(input))?;
    let mut rest = all.as_slice();
    let next = |_| {
        let (header, after) = rest.split_at(memchr::memchr(b'\n', rest)? + 1);
        let header = lossy(header);
        let (kind, size) = header.trim_end().rsplit_once(' ')?;
        // Where there is no object, the header ends in a word such as `missing`.
        let Ok(size) = size.parse() else {
            rest = after;
            return Some(None);
        };
        let (contents, after) = after.split_at_checked(size)?;
        rest = after.get(1..)?;
        Some((kind == "blob").then(|| contents.to_vec()))
    };
    names.iter().map(next).collect::<Option<_>>().ok_or_else(|| GitError::Failed("its output is cut short".to_owned()))
}

/// Compares the work tree with the merge base of `reference` and HEAD.
pub fn changes_since(work_tree: &Path, reference: &str) -> Result<WorkTreeChanges, GitError> {
    let base = merge_base(work_tree, reference);
    let has_base = base.is_ok();
    base.and_then(|base| differences(work_tree, &base)).or_else(|error| {
        let has_commit = |name: &str| {
            ask(work_tree, &["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")]).is_ok()
        };
        let is_shallow = ask(work_tree, &["rev-parse", "--is-shallow-repository"])?.trim() == "true";
        match (has_commit(reference), has_base) {
            // Before the first commit, there is nothing that could have been edited.
            (false, _) if reference == HEAD => {
                Ok(WorkTreeChanges { has_no_commit: true, ..WorkTreeChanges::default() })
            }
            (false, _) => Err(GitError::UnknownCommit(reference.to_owned())),
            (true, false) if is_shallow => Err(GitError::Shallow(reference.to_owned())),
            (true, false) => Err(GitError::Unrelated(reference.to_owned())),
            (true, true) => Err(error),
        }
    })
}

/// Whether nothing has changed in those of the files and directories that lie in the work tree. False if in doubt, and
/// if it is as quick to ask for all that has changed.
pub fn is_as_at_head(work_tree: &Path, places: &[PathBuf]) -> bool {
    let inside: Vec<_> = places.iter().filter(|place| place.starts_with(work_tree)).collect();
    // Git does not look into a submodule for a path.
    let is_own = |place: &&PathBuf| repository_root(place) == Some(work_tree);
    let is_all = inside.first().is_none_or(|place| *place == work_tree);
    if is_all || inside.len() > MOST_PATHS || !inside.iter().all(is_own) {
        return false;
    }
    let mut status = command(work_tree);
    status.args(["--no-optional-locks", "--literal-pathspecs", "status", "--porcelain", "--no-renames"]);
    status.args(["--untracked-files=all", "--ignore-submodules=none", "--"]);
    output(status.args(inside.iter().map(|place| relative(place, work_tree)))).is_ok_and(|listed| listed.is_empty())
}

fn differences(work_tree: &Path, base: &str) -> Result<WorkTreeChanges, GitError> {
    let listed = |options: &[&str]| {
        ask(
            work_tree,
            &[&["diff-index", "-z", "--no-renames", "--ignore-submodules=none"], options, &[base, "--"]].concat(),
        )
    };
    let messages = || match base {
        HEAD => Ok(String::new()),
        _ => ask(work_tree, &["rev-list", "--format=%B", &format!("{base}..{HEAD}"), "--"]),
    };
    let untracked = || ask(work_tree, &["ls-files", "-z", "--others", "--exclude-standard"]);
    // Only with `--numstat` does git leave out a file that was saved again as it was. For that it reads both versions,
    // which a partial clone may lack for the large files that were never checked out.
    let tracked = || -> Result<_, GitError> {
        let statuses = listed(&["--name-status"])?;
        let fields: Vec<_> = statuses.split_terminator('\0').collect();
        let (deleted, others): (Vec<_>, Vec<_>) =
            fields.as_chunks::<2>().0.iter().copied().partition(|[status, _]| *status == "D");
        let differing = if others.is_empty() { String::new() } else { listed(&["--numstat", "--diff-filter=d"])? };
        let differing = differing.split('\0').filter_map(|line| line.splitn(3, '\t').nth(2));
        let names: Vec<_> = differing.chain(deleted.iter().map(|[_, name]| *name)).map(str::to_owned).collect();
        let modified = others.iter().filter(|[status, _]| *status != "A").map(|[_, name]| work_tree.join(name));
        Ok((names, modified.filter(|path| path.is_symlink()).collect::<BTreeSet<_>>()))
    };
    let (tracked, (untracked, messages)) = rayon::join(tracked, || rayon::join(untracked, messages));
    let ((tracked, mut retargeted), untracked) = (tracked?, untracked?);

    // `cat-file` takes one name to a line.
    let names = tracked.iter().map(String::as_str);
    let (submodules, names): (Vec<_>, Vec<_>) =
        names.filter(|name| !name.contains('\n')).partition(|name| work_tree.join(name).join(".git").exists());
    let at_base: Vec<_> = names.iter().map(|name| format!("{base}:{name}")).collect();
    let contents = blobs(&mut command(work_tree), &at_base)?;

    // A repository inside this one is listed as a folder.
    let new = untracked.split_terminator('\0').filter(|name| !name.ends_with('/')).map(|name| (name, None));
    let all = new.chain(names.into_iter().zip(contents));
    let mut earlier: BTreeMap<_, _> = all.map(|(name, bytes)| (work_tree.join(name), bytes.map(Text::new))).collect();
    // A submodule may be new, or so shallow that it lacks its earlier commit.
    let in_submodule = |name: &str| {
        let commit = ask(work_tree, &["rev-parse", "--verify", &format!("{base}:{name}")]).ok()?;
        differences(&work_tree.join(name), commit.trim()).ok()
    };
    retargeted.retain(|link| earlier.contains_key(link));
    for inner in submodules.into_iter().filter_map(in_submodule) {
        earlier.extend(inner.earlier);
        retargeted.extend(inner.retargeted);
    }
    Ok(WorkTreeChanges { earlier, retargeted, messages: messages?, has_no_commit: false })
}

fn merge_base(work_tree: &Path, reference: &str) -> Result<String, GitError> {
    if reference == HEAD {
        return Ok(HEAD.to_owned());
    }
    Ok(ask(work_tree, &["merge-base", "--end-of-options", reference, HEAD])?.trim().to_owned())
}

fn ask(work_tree: &Path, arguments: &[&str]) -> Result<String, GitError> {
    Ok(lossy(&output(command(work_tree).args(arguments))?).into_owned())
}
