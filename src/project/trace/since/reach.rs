//! The roots that may read a changed file.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use rayon::prelude::*;

use super::baseline::ChangedFiles;
use super::file_calls::{self, ReadFile};
use super::links::{Link, with_their_links};
use super::watched::Watch;
use super::ways_out::has_way_out;
use crate::config::terraform::FileName;
use crate::config::terragrunt::Environment;
use crate::project::trace::readers::reads_a_file;
use crate::project::values::{Uses, loading_order};
use crate::project::{Folder, FolderId, FolderKind, Options, UnitNode};
use crate::system::paths::RealPath;
use crate::system::shortcuts;

/// A root, a unit, or a module that is run only from other projects.
pub(super) struct RootToCompare {
    /// In the graph of the whole project.
    pub id: FolderId,
    /// Where it is run. That names it in both versions.
    pub directory: PathBuf,
    /// What has to be read to find it: its own directory, or that of its stack.
    pub home: PathBuf,
    pub is_library: bool,
    /// The `.tfvars` files that it may be run with.
    pub variable_files: Vec<PathBuf>,
    /// Set if nothing that it reads has changed but these of its `variable_files`.
    pub only: Option<Vec<PathBuf>>,
    /// Whether it reads through a link that led elsewhere. Its earlier code cannot be put together.
    pub has_retargeted_link: bool,
}

struct ChangeReach<'a> {
    uses: &'a Uses<'a>,
    options: &'a Options,
    changed: &'a BTreeSet<PathBuf>,
    /// The directories of the changed files that Terraform reads by itself.
    modules: HashSet<&'a Path>,
    /// All the other files, in order. A unit or a function may read them.
    others: Vec<&'a Path>,
    /// Every directory above one of those, also by way of a link.
    above_others: HashSet<&'a Path>,
    /// The directories from which one of those was deleted.
    with_deleted: HashSet<&'a Path>,
}

pub(super) fn roots_reading(
    uses: &Uses,
    options: &Options,
    changed: &ChangedFiles,
    watch: &Watch,
) -> Vec<RootToCompare> {
    if changed.paths.is_empty() {
        return Vec::new();
    }
    let (graph, scope, links) = (uses.graph, watch.scope, Link::all(uses.graph));
    let retargeted: Vec<_> = links.iter().filter(|link| changed.retargeted.contains(link.path)).collect();
    let links = links.as_slice();
    let reading = |files| {
        roots_reading_any(&ChangeReach::new(uses, options, links, &with_their_links(files, links)), &retargeted, watch)
    };
    let mut roots = reading(&changed.paths);
    let mut inside: BTreeSet<_> = changed.paths.iter().filter(|path| scope.contains(path)).cloned().collect();
    if inside.len() == changed.paths.len() || roots.is_empty() || !shortcuts::are_on() {
        return roots;
    }
    // An edit outside the PATHs is reported only for a block or a root inside them.
    let is_inside = |id: &FolderId| {
        let folder = &graph[*id];
        watch.folders.contains(id)
            || scope.contains(&folder.directory)
            || folder.members.iter().any(|member| scope.contains(&member.file.path))
            || graph.unit_of(*id).is_some_and(|node| scope.contains(&node.reported_at.path))
    };
    let mut wanted: HashSet<_> =
        graph.ids().filter(is_inside).flat_map(|id| starts(uses, id).into_iter().chain([id])).collect();
    inside.extend(scope.other_files().cloned());
    wanted.extend(reading(&inside).iter().map(|root| root.id));
    roots.retain(|root| wanted.contains(&root.id));
    roots
}

fn roots_reading_any(reach: &ChangeReach, retargeted: &[&Link], watch: &Watch) -> Vec<RootToCompare> {
    let (uses, options, graph) = (reach.uses, reach.options, reach.uses.graph);
    if reach.changed.is_empty() {
        return Vec::new();
    }
    let starts_of = |is_wanted: &(dyn Fn(&Folder) -> bool + Sync)| -> BTreeSet<_> {
        let folders: Vec<_> = graph.ids().filter(|&id| graph[id].is_live).collect();
        folders.into_par_iter().filter(|&id| is_wanted(&graph[id])).flat_map_iter(|id| starts(uses, id)).collect()
    };
    let mut reached = starts_of(&|folder| !shortcuts::are_on() || reach.has_changed_code(folder));
    let mut relinked =
        starts_of(&|folder| reach.with_base(folder).any(|each| retargeted.iter().any(|link| link.may_lead_into(each))));
    if !reach.others.is_empty() {
        let readers = starts_of(&|folder| folder.members.iter().any(|member| reads_a_file(&member.file)));
        reached.extend(starts_of(&|folder| reach.is_above_changed_file(folder)).intersection(&readers));
        let callers: Vec<_> = graph.ids().filter(|&id| graph[id].is_live).collect();
        let roots_of = |id| starts(uses, id).into_iter().filter(|root| readers.contains(root)).collect();
        let read = callers.into_par_iter().flat_map_iter(|id| file_calls::read_by(uses, id, || roots_of(id)));
        let leaving = LazyCell::new(|| starts_of(&|folder| has_way_out(uses, options, folder, Some(&reach.others))));
        for (root, file) in read.collect::<Vec<_>>() {
            let is_behind =
                |link: &&Link| file.may_be_behind(link.path, &graph[root].directory) && link.target.is_dir();
            if retargeted.iter().any(is_behind) {
                relinked.insert(root);
            } else if !reached.contains(&root)
                && file.may_be_among(&reach.others)
                && (matches!(file, ReadFile::At(_)) || leaving.contains(&root))
            {
                reached.insert(root);
            }
        }
    }
    reached.extend(&relinked);

    let watched: Option<HashSet<_>> =
        watch.only_folders().map(|all| all.iter().flat_map(|&id| starts(uses, id)).collect());
    let is_watched = |id: &FolderId| watched.as_ref().is_none_or(|roots| roots.contains(id));
    let all = graph.ids().filter(|&id| reached.contains(&id) || graph[id].is_live && uses.starts_chains(id));
    let environment = Environment::new(&options.disk, &options.variables);
    let to_compare = |id: FolderId| {
        let unit = graph.unit_of(id);
        let is_reached = reached.contains(&id) || unit.is_some_and(|node| reach.has_changed_unit(node, &environment));
        Some(RootToCompare { has_retargeted_link: relinked.contains(&id), ..reach.root(id, unit, is_reached)? })
    };
    all.filter(is_watched).collect::<Vec<_>>().into_par_iter().filter_map(to_compare).collect()
}

/// Where the chains of calls to a folder start. A module that only its examples use stands for its users elsewhere.
pub fn starts(uses: &Uses, id: FolderId) -> Vec<FolderId> {
    let origins = uses.origins(id);
    let starts: Vec<_> = origins.roots.difference(&origins.objecting).chain(&origins.libraries).copied().collect();
    if starts.is_empty() && uses.graph[id].kind == FolderKind::Plain { vec![id] } else { starts }
}

impl<'a> ChangeReach<'a> {
    fn new(uses: &'a Uses<'a>, options: &'a Options, links: &[Link<'a>], changed: &'a BTreeSet<PathBuf>) -> Self {
        let name = |path: &'a Path| path.file_name().unwrap_or_default().to_string_lossy();
        let (code, others): (Vec<_>, Vec<_>) =
            changed.iter().map(PathBuf::as_path).partition(|path| FileName::parse(&name(path)).is_some());
        let loaded = others.iter().filter(|path| loading_order(path).is_some());
        let modules = code.iter().chain(loaded).filter_map(|path| path.parent()).collect();
        let mut above_others: HashSet<_> = others.iter().flat_map(|path| path.ancestors()).collect();
        let leading_there: Vec<_> = links.iter().filter(|link| above_others.contains(&*link.target)).collect();
        above_others.extend(leading_there.into_iter().flat_map(|link| link.path.ancestors()));
        let with_deleted =
            others.iter().filter(|path| !options.disk.exists(path)).filter_map(|path| path.parent()).collect();
        Self { uses, options, changed, modules, others, above_others, with_deleted }
    }

    fn is_changed(&self, path: &Path) -> bool {
        self.changed.contains(path)
            || !self.others.is_empty() && path.real_path().is_ok_and(|real| self.changed.contains(&real))
    }

    /// The folder, and the module that a unit copies into it.
    fn with_base(&self, folder: &'a Folder) -> impl Iterator<Item = &'a Folder> {
        [folder].into_iter().chain(folder.base.map(|base| &self.uses.graph[base.folder]))
    }

    fn has_changed_code(&self, folder: &Folder) -> bool {
        self.with_base(folder).any(|each| self.modules.contains(&*each.directory))
            || folder.members.iter().any(|member| self.changed.contains(&member.file.path))
            || folder.variable_files.iter().any(|file| file.is_symlink() && self.is_changed(file))
    }

    fn is_above_changed_file(&self, folder: &Folder) -> bool {
        self.with_base(folder).any(|each| self.above_others.contains(&*each.directory))
    }

    fn has_changed_unit(&self, node: &UnitNode, environment: &Environment) -> bool {
        if self.others.is_empty() {
            return false;
        }
        // A file that is gone shows in nothing that the unit reads now, and neither does what its stack reads.
        if node.stack_use.is_some() || node.unit.directory().ancestors().any(|each| self.with_deleted.contains(each)) {
            return true;
        }
        let inputs = node.unit.inputs(environment);
        let passed = inputs.arguments.iter().flat_map(|arguments| &arguments.files);
        let named = node.unit.opened.iter().chain([&node.unit.path]).chain(passed).map(PathBuf::as_path);
        self.above_others.contains(node.unit.directory())
            || named.chain(inputs.files()).any(|file| self.is_changed(file))
    }

    /// `None` if nothing that it reads has changed, or if it is not the user's.
    fn root(&self, id: FolderId, unit: Option<&UnitNode>, is_reached: bool) -> Option<RootToCompare> {
        let (uses, folder) = (self.uses, &self.uses.graph[id]);
        let is_library = !uses.starts_chains(id);
        let variable_files: Vec<_> = match unit {
            None if !is_library => {
                uses.files_to_pass(Some(&folder.directory)).chain(uses.files_to_pass(None)).collect()
            }
            _ => Vec::new(),
        };
        let only = (!is_reached).then(|| variable_files.iter().filter(|file| self.changed.contains(**file)));
        let only = only.map(|files| files.copied().cloned().collect::<Vec<_>>());

        let stack = unit.and_then(|node| node.stack_use.as_ref()).map(|used| &used.stack);
        let own_file = stack.or(unit.map(|node| &node.user_file));
        let mut files = own_file
            .into_iter()
            .chain(folder.members.iter().filter(|_| unit.is_none()).filter_map(|member| member.user_file()));
        if only.as_ref().is_some_and(Vec::is_empty) || !files.any(|file| file.listed().left_out.is_none()) {
            return None;
        }
        let directory = unit.map_or(&*folder.directory, |node| node.unit.directory()).to_owned();
        let home = stack.and_then(|stack| stack.listed().path.parent()).unwrap_or(&directory).to_owned();
        let variable_files = variable_files.into_iter().cloned().collect();
        Some(RootToCompare { id, directory, home, is_library, variable_files, only, has_retargeted_link: false })
    }
}
