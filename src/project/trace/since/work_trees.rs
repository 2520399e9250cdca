//! The work trees that git is asked about.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use rayon::prelude::*;

use super::file_calls::{self, ReadFile};
use super::links::{Link, leading_to, targets_from};
use super::reach::starts;
use super::ways_out::has_way_out;
use crate::project::values::Uses;
use crate::project::{FolderId, FolderKind, Graph, Options};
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
    pub fn new(uses: &Uses, options: &Options, named: BTreeSet<PathBuf>, folders: &BTreeSet<FolderId>) -> Self {
        if folders.is_empty() {
            return Self { named, others: BTreeSet::new(), places: None };
        }
        let (mut places, links) = (places_read(uses, options, folders), Link::all(uses.graph));
        let leading_in = leading_to(&places, &links);
        places.extend(targets_from(&places, &links).into_iter().filter(|path| uses.graph.is_in_project(path)));
        let others = &around(uses.graph, places.iter().map(PathBuf::as_path)) - &named;
        if others.is_empty() || !shortcuts::are_on() {
            return Self { named, others, places: None };
        }
        places.extend(leading_in);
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
fn places_read(uses: &Uses, options: &Options, folders: &BTreeSet<FolderId>) -> BTreeSet<PathBuf> {
    let graph = uses.graph;
    let roots: BTreeSet<_> = folders.iter().flat_map(|&id| starts(uses, id)).collect();
    let is_reached = graph.reached_from(roots.iter().chain(folders).copied());
    let is_downloaded = |id: FolderId| matches!(graph[id].kind, FolderKind::Nested(_) | FolderKind::Installed { .. });
    let reached: Vec<_> = graph.ids().filter(|&id| is_reached[id.0] && !is_downloaded(id)).collect();
    let own_roots = |id: FolderId| starts(uses, id).into_iter().filter(|root| roots.contains(root)).collect::<Vec<_>>();

    let mut places: BTreeSet<_> = reached.par_iter().flat_map_iter(|&id| files_and_directories(uses, id)).collect();
    let read = reached.par_iter().flat_map_iter(|&id| file_calls::read_by(uses, id, || own_roots(id)));
    let mut with_computed_paths = BTreeSet::new();
    for (root, file) in read.collect::<Vec<_>>() {
        match file {
            ReadFile::At(path) => places.insert(path),
            ReadFile::Ending(_) => with_computed_paths.insert(root),
        };
    }
    // A unit may read any file, and so may a root in which a computed path can lead out.
    let unbounded = |&id: &FolderId| {
        let mut roots = own_roots(id);
        roots.retain(|root| with_computed_paths.contains(root));
        let may_leave =
            graph.unit_of(id).is_some() || !roots.is_empty() && has_way_out(uses, options, &graph[id], None);
        may_leave.then(|| roots.into_iter().chain([id])).into_iter().flatten()
    };
    let unbounded: BTreeSet<_> = reached.par_iter().flat_map_iter(unbounded).collect();
    places.extend(around(graph, unbounded.into_iter().map(|id| graph[id].directory.as_path())));
    places
}

/// What Terraform itself reads for the folder.
fn files_and_directories(uses: &Uses, id: FolderId) -> Vec<PathBuf> {
    let (graph, folder) = (uses.graph, &uses.graph[id]);
    let mut places = vec![folder.directory.clone()];
    places.extend(folder.base.map(|base| graph[base.folder].directory.clone()));
    let linked = folder.members.iter().filter_map(|member| member.user_file()).filter(|file| file.link.is_some());
    places.extend(linked.map(|file| file.path.clone()));
    let passed = folder.variable_files.iter().chain(uses.files_to_pass(Some(&folder.directory)));
    places.extend(passed.flat_map(|file| with_target(file)));
    places
}

fn with_target(file: &Path) -> impl Iterator<Item = PathBuf> {
    [Some(file.to_owned()), file.is_symlink().then(|| file.real_path().ok()).flatten()].into_iter().flatten()
}

/// The work tree of each path, and those around that one in the project.
fn around<'p>(graph: &Graph, paths: impl Iterator<Item = &'p Path>) -> BTreeSet<PathBuf> {
    let (mut work_trees, mut seen) = (BTreeSet::new(), HashSet::default());
    for path in paths {
        for directory in path.ancestors().take_while(|each| seen.insert(each.as_os_str())) {
            let git = directory.join(".git");
            if !git.exists() || graph.is_in_cache(&git) {
                continue;
            }
            work_trees.extend(git::is_work_tree(directory).then(|| directory.to_owned()));
            if !directory.parent().is_some_and(|parent| graph.is_in_project(parent)) {
                break;
            }
        }
    }
    work_trees
}
