//! The work trees that git is asked about.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use rayon::prelude::*;

use super::file_calls::{self, ReadFile};
use super::links::{Link, leading_to};
use super::reach::starts;
use crate::project::values::Uses;
use crate::project::{FolderId, FolderKind, Graph};
use crate::system::paths::RealPath;
use crate::system::{git, shortcuts};

pub struct WorkTrees {
    /// Those of the PATHs, which are compared with the ref that `--since` names.
    pub(super) named: BTreeSet<PathBuf>,
    /// The others in which a root reads something. They may lack that ref, and are compared with their own HEAD.
    pub(super) others: BTreeSet<PathBuf>,
    /// If this is set, no change in those matters outside these files and directories.
    places: Option<Vec<PathBuf>>,
}

impl WorkTrees {
    /// `folders` are those that a rule wants to write to.
    pub fn new(uses: &Uses, named: BTreeSet<PathBuf>, folders: &BTreeSet<FolderId>) -> Self {
        if folders.is_empty() {
            return Self { named, others: BTreeSet::new(), places: None };
        }
        let mut places = places_read(uses, folders);
        let others = &around(uses.graph, places.iter().map(PathBuf::as_path)) - &named;
        if others.is_empty() || !shortcuts::are_on() {
            return Self { named, others, places: None };
        }
        let links = Link::all(uses.graph);
        places.extend(leading_to(&places, &links));
        places.extend(uses.files_to_pass(None).flat_map(|file| with_target(file)));
        // A directory sorts before all that it holds.
        let mut places: Vec<_> = places.into_iter().collect();
        places.dedup_by(|inner, outer| inner.starts_with(outer));
        Self { named, others, places: Some(places) }
    }

    /// For one of the others. Git can take longer to go through a whole work tree than all the rest of a run takes, so it
    /// is first asked about the places that matter.
    pub(super) fn may_have_changes(&self, work_tree: &Path) -> bool {
        self.places.as_ref().is_none_or(|places| !git::is_as_at_head(work_tree, places))
    }
}

/// The files and directories that the roots of these folders may read, but for `.tfvars` files that belong to no root.
fn places_read(uses: &Uses, folders: &BTreeSet<FolderId>) -> BTreeSet<PathBuf> {
    let graph = uses.graph;
    let roots: BTreeSet<_> = folders.iter().flat_map(|&id| starts(uses, id)).collect();
    let is_reached = graph.reached_from(roots.iter().chain(folders).copied());
    let is_downloaded = |id: FolderId| matches!(graph[id].kind, FolderKind::Nested(_) | FolderKind::Installed { .. });
    let reached: Vec<_> = graph.ids().filter(|&id| is_reached[id.0] && !is_downloaded(id)).collect();
    let of_folder = |id: FolderId| {
        let folder = &graph[id];
        let mut places = vec![folder.directory.clone()];
        places.extend(folder.base.map(|base| graph[base.folder].directory.clone()));
        let linked = folder.members.iter().filter_map(|member| member.user_file()).filter(|file| file.link.is_some());
        places.extend(linked.map(|file| file.path.clone()));
        let passed = folder.variable_files.iter().chain(uses.files_to_pass(Some(&folder.directory)));
        places.extend(passed.flat_map(|file| with_target(file)));

        // A unit may read any file, and so may a call whose path is computed.
        let mut unbounded: BTreeSet<_> = graph.unit_of(id).map(|_| id).into_iter().collect();
        let own_roots = || starts(uses, id).into_iter().filter(|root| roots.contains(root)).collect();
        for (root, file) in file_calls::read_by(uses, id, own_roots) {
            match file {
                ReadFile::At(path) => places.push(path),
                ReadFile::Ending(_) => unbounded.extend([id, root]),
            }
        }
        places.extend(around(graph, unbounded.into_iter().map(|id| graph[id].directory.as_path())));
        places
    };
    reached.into_par_iter().flat_map_iter(of_folder).collect()
}

fn with_target(file: &Path) -> impl Iterator<Item = PathBuf> {
    [Some(file.to_owned()), file.is_symlink().then(|| file.real_path().ok()).flatten()].into_iter().flatten()
}

/// The work tree of each path, and those around that one in the project.
fn around<'p>(graph: &Graph, paths: impl Iterator<Item = &'p Path>) -> BTreeSet<PathBuf> {
    let is_in_project = |directory: &Path| graph.roots.iter().any(|root| directory.starts_with(root));
    let (mut work_trees, mut seen) = (BTreeSet::new(), HashSet::default());
    for path in paths {
        for directory in path.ancestors().take_while(|each| seen.insert(each.as_os_str())) {
            let git = directory.join(".git");
            if !git.exists() || graph.is_in_cache(&git) {
                continue;
            }
            work_trees.extend(git::is_work_tree(directory).then(|| directory.to_owned()));
            if !directory.parent().is_some_and(is_in_project) {
                break;
            }
        }
    }
    work_trees
}
