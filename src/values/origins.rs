//! Where the chains of calls that lead to a module begin, and where the resources of a type are.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;

use super::callers::{Edge, fence_of};
use super::uses::Uses;
use crate::address::ResourceAddress;
use crate::project::{FolderId, Site};
use crate::wildcard::{Wildcard, any_matches};

#[derive(Default)]
pub struct Origins {
    /// The plain roots, and the root modules of units.
    pub roots: BTreeSet<FolderId>,
    /// The other directories that nothing calls.
    pub libraries: BTreeSet<FolderId>,
    /// Whether a call on the way cannot be read.
    pub has_unread_call: bool,
}

impl Uses<'_> {
    pub fn origins(&self, id: FolderId) -> Arc<Origins> {
        self.origins.get(id, || Arc::new(self.find_origins(id)))
    }

    fn find_origins(&self, id: FolderId) -> Origins {
        let (mut origins, mut seen, mut pending) = (Origins::default(), HashSet::from_iter([id]), vec![id]);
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
                origins.has_unread_call |= matches!(edge, Edge::Unread(_));
                if seen.insert(caller) {
                    pending.push(caller);
                }
            }
        }
        origins
    }

    /// The resources of these types in the whole project, each with its folder.
    pub fn declaring(&self, types: &[Wildcard]) -> BTreeSet<(FolderId, &ResourceAddress)> {
        let homes = self.homes().iter().filter(|(name, _)| any_matches(types, name)).flat_map(|(_, homes)| homes);
        let mut found = BTreeSet::new();
        for &id in BTreeSet::from_iter(homes).into_iter().filter(|&&id| self.graph[id].is_live) {
            let all = self.graph[id].members.iter().flat_map(|member| &member.file.resources).map(|each| &each.address);
            found
                .extend(all.filter(|address| any_matches(types, address.resource_type())).map(|address| (id, address)));
        }
        found
    }
}
