//! The graph's edges, from the called to the caller, and which folders are roots.

use foldhash::HashMap;

use crate::project::{FolderId, FolderKind, Graph};
use crate::system::limits;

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
    /// The installed copy that a call leads to. `None` if each of several roots has its own.
    installed: HashMap<FolderId, HashMap<String, Option<FolderId>>>,
}

impl Edge {
    pub fn caller(&self) -> FolderId {
        let (Self::Call(caller, _) | Self::StandIn(caller) | Self::Unread(caller)) = *self;
        caller
    }
}

impl Callers {
    pub fn new(graph: &Graph) -> Self {
        let mut edges: Vec<Vec<Edge>> = graph.ids().map(|_| Vec::new()).collect();
        let mut installed = HashMap::<_, HashMap<_, _>>::default();
        let call = |caller: FolderId, name: &str| {
            let is_readable = graph[caller].is_whole();
            if is_readable { Edge::Call(caller, name.to_owned()) } else { Edge::Unread(caller) }
        };
        for id in graph.ids().filter(|&id| graph[id].is_live) {
            let folder = &graph[id];
            for each in &folder.calls {
                each.folder().into_iter().for_each(|called| edges[called.0].push(call(id, &each.name)));
            }
            let mut copies: Vec<_> = folder.installed.iter().collect();
            copies.sort();
            for (path, &copy) in copies {
                let Some((name, outer)) = path.names().split_last() else { continue };
                let outer = path.prefix(outer.len());
                let caller = folder.installed.get(&outer).copied().or_else(|| graph.follow(id, &outer));
                edges[copy.0].push(caller.map_or(Edge::Unread(id), |caller| call(caller, name)));
                if let Some(caller) = caller {
                    let known = installed.entry(caller).or_default().entry(name.clone()).or_insert(Some(copy));
                    *known = known.filter(|known| *known == copy);
                }
            }
            folder.guessed_calls.iter().for_each(|called| edges[called.0].push(Edge::Unread(id)));
            graph.stand_in(id).into_iter().for_each(|base| edges[base.0].push(Edge::StandIn(id)));
        }
        Self { is_shallow: shallow(&edges), edges, installed }
    }

    pub fn installed(&self, caller: FolderId, call: &str) -> Option<FolderId> {
        *self.installed.get(&caller)?.get(call)?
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
        if folder.kind != FolderKind::Plain || folder.members.is_empty() || !folder.is_live || !folder.units.is_empty()
        {
            return false;
        }
        folder.looks_like_a_root(!self.of(id).is_empty())
    }
}

/// Goes down from the folders that nothing calls. One in a cycle, or below one, is never reached.
fn shallow(edges: &[Vec<Edge>]) -> Vec<bool> {
    let (mut callees, mut waiting) = (vec![Vec::new(); edges.len()], vec![0; edges.len()]);
    for (called, edges) in edges.iter().enumerate() {
        // No value is followed through a call that cannot be read.
        for edge in edges.iter().filter(|edge| !matches!(edge, Edge::Unread(_))) {
            callees[edge.caller().0].push(FolderId(called));
            waiting[called] += 1;
        }
    }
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
