//! The work trees that git is asked about before a rule writes to a folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use rayon::prelude::*;

use super::links::{Link, add_linked_places};
use super::reach::{may_go_up, starts};
use crate::project::values::Uses;
use crate::project::{FolderId, FolderKind, Graph, Options};
use crate::system::{git, shortcuts};

pub struct WorkTrees {
    pub directories: BTreeSet<PathBuf>,
    /// If this is set, no change matters outside these files and directories.
    places: Option<Vec<PathBuf>>,
}

impl WorkTrees {
    /// Those that hold the folders and their roots.
    pub fn of(uses: &Uses, folders: &BTreeSet<FolderId>) -> Self {
        let all = folders.iter().flat_map(|&id| starts(uses, id).into_iter().chain([id]));
        Self { directories: around(uses.graph, all.map(|id| uses.graph[id].directory.as_path())), places: None }
    }

    /// Those in which the roots of these folders read something, for a comparison with HEAD.
    pub fn read_for(uses: &Uses, options: &Options, folders: &BTreeSet<FolderId>) -> Self {
        let mut places = places_read(uses, options, folders);
        let directories = around(uses.graph, places.iter().map(PathBuf::as_path));
        if directories.is_empty() || !shortcuts::are_on() || !options.disk.buffers.is_empty() {
            return Self { directories, places: None };
        }
        places.extend(uses.files_to_pass(None).cloned());
        add_linked_places(&mut places, &Link::all(uses.graph));
        // A directory sorts before all that it holds.
        let mut places: Vec<_> = places.into_iter().collect();
        places.dedup_by(|inner, outer| inner.starts_with(outer));
        Self { directories, places: Some(places) }
    }

    /// Git can take longer to go through a whole work tree than all the rest of a run takes, so it is first asked
    /// about the places that matter.
    pub(super) fn may_have_changes(&self, work_tree: &Path) -> bool {
        self.places.as_ref().is_none_or(|places| !git::is_as_at_head(work_tree, places))
    }
}

/// The files and directories that the roots of these folders read, but for those behind links and the `.tfvars`
/// files that belong to no root.
fn places_read(uses: &Uses, options: &Options, folders: &BTreeSet<FolderId>) -> BTreeSet<PathBuf> {
    let graph = uses.graph;
    let roots: BTreeSet<_> = folders.iter().flat_map(|&id| starts(uses, id).into_iter().chain([id])).collect();
    let is_reached = graph.reached_from(roots);
    let is_downloaded = |id: FolderId| matches!(graph[id].kind, FolderKind::Nested(_) | FolderKind::Installed { .. });
    let reached: Vec<_> = graph.ids().filter(|&id| is_reached[id.0] && !is_downloaded(id)).collect();
    let own = reached.iter().flat_map(|&id| graph[id].base.map(|base| base.folder).into_iter().chain([id]));
    let mut places: BTreeSet<_> = own.map(|id| graph[id].directory.clone()).collect();
    for folder in reached.iter().map(|&id| &graph[id]) {
        let files = folder.members.iter().filter_map(|member| member.user_file());
        places.extend(files.filter(|file| file.link.is_some()).map(|file| file.path.clone()));
        places.extend(uses.files_to_pass(Some(&folder.directory)).cloned());
    }
    let unbounded = reached.into_par_iter().filter(|&id| may_go_up(uses, &graph[id], options, &|_| true));
    places.extend(WorkTrees::of(uses, &unbounded.collect()).directories);
    places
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
