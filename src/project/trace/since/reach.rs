//! The roots that may read a changed file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use memchr::memmem;
use rayon::prelude::*;

use super::baseline::ChangedFiles;
use super::file_calls;
use super::links::{Link, by_all_paths};
use super::watched::Watch;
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
    /// All the other files, which a unit or a function may read.
    others: Vec<&'a Path>,
    /// Every directory above one of those.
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
    let reading =
        |files| roots_reading_any(&ChangeReach::new(uses, options, &by_all_paths(files, &links)), &retargeted, watch);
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
    let relinked =
        starts_of(&|folder| reach.with_base(folder).any(|each| retargeted.iter().any(|link| link.may_lead_into(each))));
    reached.extend(&relinked);
    if !reach.others.is_empty() {
        let readers = starts_of(&|folder| folder.members.iter().any(|member| reads_a_file(&member.file)));
        reached.extend(starts_of(&|folder| reach.is_above_changed_file(folder)).intersection(&readers));
        let callers: Vec<_> = graph.ids().filter(|&id| graph[id].is_live).collect();
        let naming: BTreeSet<_> =
            callers.into_par_iter().flat_map_iter(|id| reach.starts_naming_changed_file(id)).collect();
        if !naming.is_subset(&reached) {
            reached.extend(&(&starts_of(&|folder| reach.may_go_up_to_changed_file(folder)) & &readers) & &naming);
        }
    }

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
    fn new(uses: &'a Uses<'a>, options: &'a Options, changed: &'a BTreeSet<PathBuf>) -> Self {
        let name = |path: &'a Path| path.file_name().unwrap_or_default().to_string_lossy();
        let (code, others): (Vec<_>, Vec<_>) =
            changed.iter().map(PathBuf::as_path).partition(|path| FileName::parse(&name(path)).is_some());
        let loaded = others.iter().filter(|path| loading_order(path).is_some());
        let modules = code.iter().chain(loaded).filter_map(|path| path.parent()).collect();
        let above_others = others.iter().flat_map(|path| path.ancestors()).collect();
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

    /// The roots in which the path of one of the folder's calls to a function such as `file` may be a changed file.
    fn starts_naming_changed_file(&self, id: FolderId) -> Vec<FolderId> {
        let (graph, folder) = (self.uses.graph, &self.uses.graph[id]);
        let paths: Vec<_> =
            folder.members.iter().flat_map(|member| file_calls::in_text(&member.file.document.text)).collect();
        let mut roots = if paths.is_empty() { Vec::new() } else { starts(self.uses, id) };
        roots.retain(|&root| {
            let is_in_place =
                [id, root].iter().all(|&each| graph[each].kind == FolderKind::Plain) && self.uses.starts_chains(root);
            let directories = is_in_place.then(|| (&*folder.directory, &*graph[root].directory));
            paths.iter().any(|path| path.may_be_among(&self.others, directories))
        });
        roots
    }

    fn may_go_up_to_changed_file(&self, folder: &Folder) -> bool {
        may_go_up(self.uses, folder, self.options, &|text| {
            file_calls::may_lead_to(text, &folder.directory, &self.others)
        })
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

/// A path in a module leads to a file below it, unless it is absolute, or the code or the variables say how to go up.
/// `may_matter` is given the text from where they do.
pub(super) fn may_go_up(uses: &Uses, folder: &Folder, options: &Options, may_matter: &dyn Fn(&[u8]) -> bool) -> bool {
    let goes_up = |text: &[u8]| {
        let is_source = |line: &[u8]| line.trim_ascii_start().starts_with(b"source ") && !line.contains(&b'(');
        let line_at = |at: usize| &text[memchr::memrchr(b'\n', &text[..at]).map_or(0, |end| end + 1)..at];
        let matters = |at: usize| !is_source(line_at(at)) && may_matter(&text[at..]);
        let is_up = |at: usize| match (at.checked_sub(1).map(|before| text[before]), text.get(at + 2)) {
            (Some(b'/'), _) | (Some(b'"'), Some(b'"')) => matters(at - 1),
            (_, Some(b'/')) => matters(at),
            _ => false,
        };
        let has = |part: &str| memmem::find(text, part.as_bytes()).is_some();
        memmem::find_iter(text, "..").any(is_up) || has("dirname(") || has("file(\"/")
    };
    let mut passed = folder.variable_files.iter().chain(uses.files_to_pass(Some(&folder.directory)));
    // A unit's inputs may hold any path.
    matches!(folder.kind, FolderKind::Unit { .. })
        || folder.members.iter().any(|member| goes_up(&member.file.document.text))
        || passed.any(|file| options.disk.read(file).is_ok_and(|text| goes_up(&text)))
}
