//! Leads each address of a plan through the calls to the folder that declares it.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::facts::{Fault, FaultKind, Gap, GapCause, NoteKind, Observations};
use crate::address::{Address, ModulePath, ResourceAddress};
use crate::plan::{Action, Instance, Plan};
use crate::project::{FolderId, Graph, Site, Target};
use crate::wildcard::Wildcard;

pub(super) struct Placement<'a> {
    /// The unit's root module, or the plain folder, that the plan was made in.
    pub root: Option<FolderId>,
    by_folder: HashMap<FolderId, Placed<'a>>,
}

/// What the plan has in one folder.
#[derive(Default)]
pub(super) struct Placed<'a> {
    /// In order.
    pub paths: Vec<ModulePath>,
    pub instances: HashMap<&'a ResourceAddress, Vec<&'a Instance>>,
}

#[derive(Clone, Copy)]
enum Destination {
    Folder(FolderId),
    /// In a remote module that is not installed.
    OutOfReach,
    /// In code that cannot be read, which is reported as such.
    Unseen,
    Nowhere,
}

impl<'a> Placement<'a> {
    pub fn new(
        graph: &Graph,
        plan: &'a Plan,
        directory: &Path,
        observations: &mut Observations,
    ) -> Result<Self, Box<Fault>> {
        let unit = graph.units.iter().find(|node| node.unit.directory() == directory);
        let root = unit.map(|node| node.folders[0]).or_else(|| graph.plain.get(directory).copied());
        let mut placement = Self { root, by_folder: HashMap::new() };
        let mut declared: HashMap<FolderId, HashSet<&ResourceAddress>> = HashMap::new();
        for (address, instances) in &plan.blocks {
            let mut destination = root.map_or(Destination::Nowhere, |root| follow(graph, root, address));
            if let Destination::Folder(id) = destination {
                let all = || {
                    graph[id]
                        .members
                        .iter()
                        .flat_map(|member| &member.file.resources)
                        .map(|each| &each.address)
                        .collect()
                };
                if !declared.entry(id).or_insert_with(all).contains(&address.resource) {
                    destination = if is_partly_unseen(graph, id) { Destination::Unseen } else { Destination::Nowhere };
                }
            }
            match destination {
                Destination::Folder(id) => {
                    let placed = placement.by_folder.entry(id).or_default();
                    if placed.paths.last() != Some(&address.module) {
                        placed.paths.push(address.module.clone());
                    }
                    placed.instances.entry(&address.resource).or_default().extend(instances);
                }
                Destination::OutOfReach if instances.iter().any(|instance| instance.action != Action::Other) => {
                    let source = Some(address.to_string());
                    observations.gaps.push(Gap { file: directory.to_owned(), source, cause: GapCause::OutOfReach });
                }
                Destination::OutOfReach | Destination::Unseen => {}
                Destination::Nowhere if root.is_some_and(|root| is_partly_unseen(graph, root)) => {}
                Destination::Nowhere => {
                    let kind = FaultKind::WrongRoot {
                        plan: plan.path.clone(),
                        root: directory.to_owned(),
                        missing: address.clone(),
                    };
                    return Err(Box::new(Fault { place: None, kind }));
                }
            }
        }
        Ok(placement)
    }

    pub fn in_folder(&self, id: FolderId) -> Option<&Placed<'a>> {
        self.by_folder.get(&id)
    }
}

fn follow(graph: &Graph, root: FolderId, address: &Address) -> Destination {
    let (mut id, path) = (root, &address.module);
    for (depth, name) in path.names().iter().enumerate() {
        let installed = graph[root].installed.get(&path.prefix(depth + 1));
        id = match (installed, graph.called(id, name).map(|call| &call.target)) {
            (_, Some(Target::Folder(called))) | (Some(called), _) => *called,
            (None, Some(Target::Remote | Target::BrokenCopy(_))) => return Destination::OutOfReach,
            (None, None) if matches!(graph[id].site, Site::Installed { .. }) => return Destination::OutOfReach,
            (None, None) if is_partly_unseen(graph, id) => return Destination::Unseen,
            (None, Some(Target::Missing | Target::NotCopied) | None) => return Destination::Nowhere,
        };
    }
    let mut own = graph[id].judged_members().flat_map(|member| &member.file.resources);
    let is_added = graph[id].adds_to_base && own.any(|each| each.address == address.resource);
    Destination::Folder(if is_added { id } else { graph.stand_in(id).unwrap_or(id) })
}

fn is_partly_unseen(graph: &Graph, id: FolderId) -> bool {
    let folder = &graph[id];
    let unit = graph.unit_of(id);
    folder.is_obscure
        || !folder.broken.is_empty()
        || unit.is_some_and(|node| node.missing_code.is_some() || !node.unread.is_empty() || node.unit.is_exempt())
}

pub(super) fn note_oddities(plan: &Plan, accepted: &[Wildcard], observations: &mut Observations) {
    if plan.has_drift && plan.blocks.is_empty() {
        observations.note(None, NoteKind::RefreshOnlyPlan);
    }
    for pattern in accepted {
        if !plan.blocks.values().flatten().any(|instance| instance.is_named_by(pattern)) {
            observations.note(None, NoteKind::AcceptUnmatched(pattern.as_str().to_owned()));
        }
    }
}
