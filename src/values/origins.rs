//! Where the chains of calls that lead to a module begin.

use std::collections::{BTreeSet, HashSet};

use super::callers::{Edge, fence_of};
use super::uses::Uses;
use crate::project::{FolderId, Site};

#[derive(Default)]
pub struct Origins {
    /// The plain roots, and the root modules of units.
    pub roots: BTreeSet<FolderId>,
    /// The other directories that nothing calls.
    pub libraries: BTreeSet<FolderId>,
}

impl Uses<'_> {
    pub fn origins(&self, id: FolderId) -> Origins {
        let (mut origins, mut seen, mut pending) = (Origins::default(), HashSet::from([id]), vec![id]);
        while let Some(next) = pending.pop() {
            let (folder, edges) = (&self.graph[next], self.callers().of(next));
            if !self.is_within(id, fence_of(self.graph, &folder.directory).as_deref()) {
                continue;
            }
            if self.is_root(next) || matches!(folder.site, Site::Unit { .. }) && !folder.units.is_empty() {
                origins.roots.insert(next);
            } else if edges.is_empty() {
                origins.libraries.insert(next);
            }
            for edge in edges {
                let (Edge::Call(caller, _) | Edge::StandIn(caller) | Edge::Unread(caller)) = *edge;
                if seen.insert(caller) {
                    pending.push(caller);
                }
            }
        }
        origins
    }
}
