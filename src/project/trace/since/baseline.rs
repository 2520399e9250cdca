//! The commit that the work tree is compared with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::work_trees::WorkTrees;
use crate::project::{CONFIG_FILE, Graph, Options};
use crate::system::disk::Disk;
use crate::system::git::{self, WorkTreeChanges};
use crate::system::memo::Memo;
use crate::system::problem::Problem;
use crate::system::text::Text;

const SKIP_TRAILER: &str = "Tfsteady-Skip";

/// The merge base of a ref and HEAD. Git is asked about each work tree once, and only when an answer is needed.
#[derive(Clone)]
pub struct Baseline {
    pub reference: String,
    work_trees: Arc<Memo<PathBuf, Result<Arc<WorkTreeChanges>, Problem>>>,
    graphs: Arc<EarlierGraphs>,
}

/// The earlier code, by the directories that it was read from. No edit in an editor's buffer changes it.
pub(super) type EarlierGraphs = Memo<BTreeSet<PathBuf>, Arc<Graph>>;

/// The files that differ from the baseline, on disk or in an editor's buffer.
#[derive(Default)]
pub struct ChangedFiles {
    pub(super) paths: BTreeSet<PathBuf>,
    /// What those on disk held.
    pub(super) earlier: BTreeMap<PathBuf, Option<Text>>,
    pub(super) retargeted: BTreeSet<PathBuf>,
    pub(super) graphs: Arc<EarlierGraphs>,
    /// The ids that the trailers of the commits since then name.
    pub skipped: BTreeSet<String>,
    /// One for each work tree that git could not compare.
    pub problems: Vec<Problem>,
}

impl Default for Baseline {
    fn default() -> Self {
        Self::new(git::HEAD)
    }
}

impl Baseline {
    pub fn new(reference: &str) -> Self {
        Self { reference: reference.to_owned(), work_trees: Arc::default(), graphs: Arc::default() }
    }

    /// Git is not run inside the cache, where a thread that waits for it could take on a job that needs the same answer.
    fn changes_in(&self, work_tree: &Path, reference: &str) -> Result<Arc<WorkTreeChanges>, Problem> {
        self.work_trees.known(work_tree).unwrap_or_else(|| {
            let changes = git::changes_since(work_tree, reference).map(Arc::new).map_err(Problem::new);
            self.work_trees.get(work_tree.to_owned(), || changes)
        })
    }

    pub fn changed_files(&self, work_trees: &WorkTrees, graph: &Graph, options: &Options) -> ChangedFiles {
        let mut changed = ChangedFiles { graphs: Arc::clone(&self.graphs), ..ChangedFiles::default() };
        let ask = |work_tree: &Path| {
            if work_trees.named.contains(work_tree) {
                return Some(self.changes_in(work_tree, &self.reference));
            }
            // An editor has buffers that git does not see, and keeps the answer from one run to the next.
            let is_worth_asking = !options.disk.buffers.is_empty() || work_trees.may_have_changes(work_tree);
            is_worth_asking.then(|| self.changes_in(work_tree, git::HEAD))
        };
        let all: Vec<_> = work_trees.named.union(&work_trees.others).collect();
        let answers: Vec<_> =
            all.into_par_iter().with_max_len(1).filter_map(|work_tree| Some((work_tree, ask(work_tree)?))).collect();
        // A repository has the last word on its submodules, since it knows which commits they were at.
        for (work_tree, answer) in answers.into_iter().rev() {
            let changes = match answer {
                Ok(changes) if changes.has_no_commit => continue,
                Ok(changes) => changes,
                Err(problem) => {
                    changed.problems.push(problem);
                    continue;
                }
            };
            // Today's settings and downloads serve the earlier code too.
            let is_kept = |path: &Path, earlier: &Option<Text>| {
                path.ends_with(CONFIG_FILE) || earlier.is_none() && graph.is_in_cache(path)
            };
            let earlier = changes.earlier.iter().filter(|(path, earlier)| !is_kept(path, earlier));
            changed.earlier.extend(earlier.map(|(path, text)| (path.clone(), text.clone())));
            changed.retargeted.extend(changes.retargeted.iter().cloned());
            changed.skipped.extend(skipped_in(&changes.messages).map(str::to_owned));

            let is_unsaved = |(path, buffer): &(&PathBuf, &Text)| {
                path.starts_with(work_tree) && !Disk::default().read(path).is_ok_and(|saved| *saved == ***buffer)
            };
            changed.paths.extend(options.disk.buffers.iter().filter(is_unsaved).map(|(path, _)| path.clone()));
        }
        changed.paths.extend(changed.earlier.keys().cloned());
        changed
    }
}

/// A squashed commit has the trailers of its parts anywhere in its message.
fn skipped_in(messages: &str) -> impl Iterator<Item = &str> {
    let fields = messages.lines().filter_map(|line| line.trim().split_once(':'));
    let lists = fields.filter(|(key, _)| key.eq_ignore_ascii_case(SKIP_TRAILER)).map(|(_, list)| list);
    lists.flat_map(|list| list.split(',')).filter_map(|id| id.split_whitespace().next())
}
