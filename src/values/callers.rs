//! The graph's edges, from the called to the caller, and which folders are roots.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use crate::limits;
use crate::project::{FolderId, Graph, Site, Stray};

/// Code in a folder with such a name shows how a module could be used, and not how it is.
const SHOWCASES: [&str; 4] = ["example", "examples", "test", "tests"];

#[derive(Debug)]
pub(super) enum Edge {
    /// With the call's name.
    Call(FolderId, String),
    /// A unit's folder that the called one stands in for.
    StandIn(FolderId),
    /// A caller whose arguments cannot be read.
    Unread(FolderId),
}

pub(super) struct Callers {
    edges: Vec<Vec<Edge>>,
    /// Whether all chains that lead to the folder end, and within the limit.
    is_shallow: Vec<bool>,
    /// The directories of the units in JSON, whose inputs are not read.
    json_units: HashSet<FolderId>,
}

impl Callers {
    pub fn new(graph: &Graph) -> Self {
        let mut edges = Vec::from_iter(graph.ids().map(|_| Vec::new()));
        let mut callees = vec![Vec::new(); graph.folders.len()];
        for id in graph.ids().filter(|&id| graph[id].is_live) {
            let folder = &graph[id];
            let is_readable = folder.broken.is_empty() && !folder.is_obscure;
            let call = |name: &String| if is_readable { Edge::Call(id, name.clone()) } else { Edge::Unread(id) };
            let calls = folder.calls.iter().filter_map(|each| Some((each.folder()?, call(&each.name))));
            let installed = folder.installed.iter().map(|(path, &copy)| match path.names() {
                [name] => (copy, call(name)),
                _ => (copy, Edge::Unread(id)),
            });
            let guessed = folder.guessed_calls.iter().map(|&called| (called, Edge::Unread(id)));
            for (called, edge) in
                calls.chain(installed).chain(guessed).chain(graph.stand_in(id).map(|base| (base, Edge::StandIn(id))))
            {
                edges[called.0].push(edge);
                callees[id.0].push(called);
            }
        }
        let in_json = graph.strays.iter().filter(|(_, stray)| matches!(stray, Stray::JsonUnit));
        let json_units =
            in_json.filter_map(|(file, _)| graph.plain.get(file.listed().path.parent()?)).copied().collect();
        Self { is_shallow: shallow(&edges, &callees), edges, json_units }
    }

    pub fn is_json_unit(&self, id: FolderId) -> bool {
        self.json_units.contains(&id)
    }

    pub fn of(&self, id: FolderId) -> &[Edge] {
        &self.edges[id.0]
    }

    pub fn is_shallow(&self, id: FolderId) -> bool {
        self.is_shallow[id.0]
    }

    /// Whether Terraform is run in this plain directory.
    pub fn is_root(&self, graph: &Graph, id: FolderId) -> bool {
        let folder = &graph[id];
        // A module that units use often has an empty backend block for Terragrunt to fill.
        if folder.site != Site::Plain || folder.members.is_empty() || !folder.is_live || !folder.units.is_empty() {
            return false;
        }
        let documents = || folder.members.iter().map(|member| &member.file.document);
        let mut settings =
            documents().flat_map(|document| document.blocks("terraform")).flat_map(|block| block.children());
        settings.any(|item| item.is_named("backend") || item.is_named("cloud"))
            || self.of(id).is_empty()
                && (folder.has_own_lock
                    || !folder.variable_files.is_empty()
                    || documents().any(|document| document.blocks("provider").next().is_some()))
    }
}

/// Goes down from the folders that nothing calls. One in a cycle, or below one, is never reached.
fn shallow(edges: &[Vec<Edge>], callees: &[Vec<FolderId>]) -> Vec<bool> {
    let mut waiting: Vec<_> = edges.iter().map(Vec::len).collect();
    let mut level: Vec<_> = (0..edges.len()).filter(|&id| waiting[id] == 0).collect();
    let mut is_shallow = vec![false; edges.len()];
    for _ in 0..=limits::CALL_DEPTH {
        for id in std::mem::take(&mut level) {
            is_shallow[id] = true;
            for called in &callees[id] {
                waiting[called.0] -= 1;
                level.extend((waiting[called.0] == 0).then_some(called.0));
            }
        }
    }
    is_shallow
}

/// The nearest folder of examples or tests that the directory is in. Where the project itself lies does not count.
pub(super) fn fence_of(graph: &Graph, directory: &Path) -> Option<Arc<Path>> {
    let root = graph.roots.iter().find(|root| directory.starts_with(root))?;
    let mut inside = directory.ancestors().take_while(|ancestor| ancestor != root);
    inside.find(|ancestor| SHOWCASES.iter().any(|name| ancestor.ends_with(name))).map(Arc::from)
}
