//! Leads each address of the plans through the calls to the folder that declares it.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use path_clean::PathClean;

use super::advice::AddressInRoot;
use super::log::{Fault, FaultKind, Gap, GapCause, Log, NoteKind};
use crate::language::address::{Address, ModulePath, ResourceAddress};
use crate::language::syntax::AttrPath;
use crate::plan::{ChangePattern, Destroyed, Plan, PlannedInstance, Plans};
use crate::project::{CallTarget, FolderId, FolderKind, Graph, Relation};

#[derive(Default)]
pub struct Placement<'a> {
    /// The units' root modules, and the plain folders, that the plans were made in.
    pub roots: HashSet<FolderId>,
    /// Those among them whose plan leaves nothing out.
    pub whole_roots: HashSet<FolderId>,
    /// The directories that have a plan, whether it can be used or not.
    pub directories: HashSet<PathBuf>,
    /// What the plans destroy, by their root. The flag says whether its block was found.
    pub destroyed: Vec<(FolderId, &'a Destroyed, bool)>,
    /// The plans that are used, each with its root.
    pub plans: Vec<(FolderId, &'a Plan)>,
    /// All that are used, also in a directory whose code is gone.
    pub used: Vec<UsedPlan<'a>>,
    /// The instances of each block in those, with the root's directory and whether the block was found.
    pub blocks: Vec<(&'a Path, &'a [PlannedInstance], bool)>,

    is_folder: bool,
    by_folder: HashMap<FolderId, Placed<'a>>,
    /// For each local module, the units' folders that lay an override over it.
    overriding: HashMap<FolderId, Vec<FolderId>>,
}

pub struct UsedPlan<'a> {
    pub plan: &'a Plan,
    pub directory: PathBuf,
    pub root: Option<FolderId>,
}

/// What the plans have in one folder.
#[derive(Default)]
pub struct Placed<'a> {
    /// In order.
    pub paths: Vec<ModulePath>,
    /// Those of one plan are together.
    pub instances: HashMap<&'a ResourceAddress, Vec<Planned<'a>>>,
    pub destroyed: HashMap<&'a ResourceAddress, Vec<&'a Destroyed>>,
}

#[derive(Clone, Copy)]
pub struct Planned<'a> {
    pub plan: &'a Plan,
    pub root: FolderId,
    /// That of the root.
    pub directory: &'a Path,
    pub instance: &'a PlannedInstance,
    /// Whether the plans are those of a folder.
    is_one_of_many: bool,
}

impl Planned<'_> {
    /// How a command names something in its plan.
    pub fn in_root(self, address: &impl ToString) -> AddressInRoot {
        AddressInRoot {
            directory: self.is_one_of_many.then(|| self.directory.to_owned()),
            address: address.to_string(),
        }
    }

    pub fn is_named_by(self, pattern: &ChangePattern) -> bool {
        pattern.names(self.directory, self.instance)
    }

    /// Whether the pattern is about a change to this attribute of it.
    pub fn change_is_named_by(self, pattern: &ChangePattern, changed: &AttrPath) -> bool {
        pattern.is_about(self.directory, self.instance, changed)
    }
}

/// The resources of each folder that a plan has led to.
type Declared<'g> = HashMap<FolderId, HashSet<&'g ResourceAddress>>;

#[derive(Clone, Copy)]
enum Located {
    Folder(FolderId),
    /// In a remote module that is not installed.
    OutOfReach,
    /// In code that cannot be read, which is reported as such.
    Unseen,
    Nowhere,
}

impl<'a> Placement<'a> {
    /// `base` is the directory that the plans' roots are counted from.
    pub fn new(graph: &'a Graph, plans: &'a Plans, base: &Path, log: &mut Log) -> Self {
        let units: HashMap<_, _> = graph.units.iter().map(|node| (node.unit.directory(), node.folders[0])).collect();
        let (mut placement, mut declared) =
            (Self { is_folder: plans.is_folder, ..Self::default() }, Declared::default());
        for (root, problem) in &plans.bad {
            placement.directories.insert(base.join(root).clean());
            log.fail(problem);
        }
        for plan in &plans.each {
            let directory = base.join(&plan.root).clean();
            let root = units.get(directory.as_path()).or_else(|| graph.plain.get(&directory)).copied();
            match locations(graph, plan, root, &mut declared) {
                Ok(locations) => {
                    note_if_incomplete(plan, &directory, log);
                    let own = root.map_or(&directory, |root| &graph[root].directory);
                    placement.used.push(UsedPlan { plan, directory: own.clone(), root });
                    if let Some(root) = root {
                        placement.add(graph, plan, root, &locations, log);
                        placement.add_destroyed(graph, plan, root, &mut declared);
                    }
                }
                Err(_) if root.is_none() => {
                    let kind = FaultKind::NoRoot { plan: plan.path.clone(), root: directory.clone() };
                    log.faults.push(Fault { place: None, kind });
                }
                Err(missing) => {
                    let kind = FaultKind::WrongRoot {
                        plan: plan.path.clone(),
                        root: directory.clone(),
                        missing: missing.clone(),
                    };
                    log.faults.push(Fault { place: None, kind });
                }
            }
            placement.directories.insert(directory);
        }
        for placed in placement.by_folder.values_mut() {
            placed.paths.sort();
            placed.paths.dedup();
        }
        for id in graph.ids() {
            if let Some(base) = graph[id].base.filter(|base| base.relation == Relation::Overridden) {
                placement.overriding.entry(base.folder).or_default().push(id);
            }
        }
        placement
    }

    fn add(&mut self, graph: &'a Graph, plan: &'a Plan, root: FolderId, locations: &[Located], log: &mut Log) {
        self.roots.insert(root);
        self.plans.push((root, plan));
        let directory = graph[root].directory.as_path();
        if !plan.is_partial && !plan.is_refresh_only {
            self.whole_roots.insert(root);
        }
        let is_changed = |instance: &PlannedInstance| instance.action.changes_attributes() || instance.has_vanished;
        for ((address, instances), located) in plan.blocks.iter().zip(locations) {
            self.blocks.push((directory, instances, matches!(located, Located::Folder(_))));
            match *located {
                Located::Folder(id) => {
                    let placed = self.by_folder.entry(id).or_default();
                    if placed.paths.last() != Some(&address.module) {
                        placed.paths.push(address.module.clone());
                    }
                    let planned = instances.iter().map(|instance| Planned {
                        plan,
                        root,
                        directory,
                        instance,
                        is_one_of_many: self.is_folder,
                    });
                    placed.instances.entry(&address.resource).or_default().extend(planned);
                }
                Located::OutOfReach if instances.iter().any(is_changed) => {
                    let (file, source) = (graph[root].directory.clone(), Some(address.to_string()));
                    log.gaps.push(Gap {
                        file,
                        source,
                        cause: GapCause::OutOfReach { is_in_unit: graph.unit_of(root).is_some() },
                    });
                }
                Located::OutOfReach | Located::Unseen | Located::Nowhere => {}
            }
        }
    }

    fn add_destroyed<'g>(&mut self, graph: &'g Graph, plan: &'a Plan, root: FolderId, declared: &mut Declared<'g>) {
        for each in &plan.destroyed {
            let located = locate(graph, root, &each.address.block, declared);
            if let Located::Folder(id) = located {
                self.by_folder
                    .entry(id)
                    .or_default()
                    .destroyed
                    .entry(&each.address.block.resource)
                    .or_default()
                    .push(each);
            }
            self.destroyed.push((root, each, matches!(located, Located::Folder(_))));
        }
    }

    pub fn in_folder(&self, id: FolderId) -> Option<&Placed<'a>> {
        self.by_folder.get(&id)
    }

    pub fn overriding(&self, module: FolderId) -> &[FolderId] {
        self.overriding.get(&module).map_or(&[], Vec::as_slice)
    }
}

/// One for each block of the plan. Fails with a block that the code does not have.
fn locations<'p, 'g>(
    graph: &'g Graph,
    plan: &'p Plan,
    root: Option<FolderId>,
    declared: &mut Declared<'g>,
) -> Result<Vec<Located>, &'p Address> {
    let located = |address: &'p Address| {
        let root = root.ok_or(address)?;
        let located = locate(graph, root, address, declared);
        if matches!(located, Located::Nowhere) && !is_partly_unseen(graph, root) { Err(address) } else { Ok(located) }
    };
    plan.blocks.keys().map(located).collect()
}

fn locate<'g>(graph: &'g Graph, root: FolderId, address: &Address, declared: &mut Declared<'g>) -> Located {
    let id = match follow(graph, root, address) {
        Located::Folder(id) => id,
        other => return other,
    };
    let all = || graph[id].members.iter().flat_map(|member| &member.file.resources).map(|each| &each.address).collect();
    if declared.entry(id).or_insert_with(all).contains(&address.resource) {
        Located::Folder(id)
    } else if is_partly_unseen(graph, id) {
        Located::Unseen
    } else {
        Located::Nowhere
    }
}

/// The folder that a plan's calls lead to, if its code is at hand.
pub fn folder_of(graph: &Graph, root: FolderId, path: &ModulePath) -> Option<FolderId> {
    if let Located::Folder(id) = follow_calls(graph, root, path) { Some(id) } else { None }
}

fn follow_calls(graph: &Graph, root: FolderId, path: &ModulePath) -> Located {
    let mut id = root;
    for (depth, name) in path.names().iter().enumerate() {
        let installed = graph[root].installed.get(&path.prefix(depth + 1));
        id = match (installed, graph.called(id, name).map(|call| &call.target)) {
            (_, Some(CallTarget::Folder(called))) | (Some(called), _) => *called,
            (None, Some(CallTarget::Remote | CallTarget::BrokenCopy(_) | CallTarget::NoCode(_))) => {
                return Located::OutOfReach;
            }
            (None, None) if matches!(graph[id].kind, FolderKind::Installed { .. }) => return Located::OutOfReach,
            (None, None) if is_partly_unseen(graph, id) => return Located::Unseen,
            (None, Some(CallTarget::Missing | CallTarget::NotCopied) | None) => return Located::Nowhere,
        };
    }
    Located::Folder(id)
}

fn follow(graph: &Graph, root: FolderId, address: &Address) -> Located {
    let id = match follow_calls(graph, root, &address.module) {
        Located::Folder(id) => id,
        other => return other,
    };
    let mut own = graph[id].judged_members().flat_map(|member| &member.file.resources);
    let is_added = graph[id].adds_to_base && own.any(|each| each.address == address.resource);
    Located::Folder(if is_added { id } else { graph.stand_in(id).unwrap_or(id) })
}

fn is_partly_unseen(graph: &Graph, id: FolderId) -> bool {
    let folder = &graph[id];
    let unit = graph.unit_of(id);
    folder.has_unknown_files
        || !folder.broken.is_empty()
        || unit.is_some_and(|node| node.missing_code.is_some() || !node.unread.is_empty() || node.unit.is_exempt())
}

fn note_if_incomplete(plan: &Plan, directory: &Path, log: &mut Log) {
    if plan.is_refresh_only {
        log.note(None, NoteKind::RefreshOnlyPlan);
    } else if plan.is_partial {
        log.leave_alone(NoteKind::PartialPlan(directory.to_owned()));
    }
}
