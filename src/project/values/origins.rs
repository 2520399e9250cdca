//! Where the chains of calls that lead to a module begin, and where the resources of a type are.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;

use super::uses::Uses;
use crate::language::address::ResourceAddress;
use crate::language::wildcard::{Wildcard, any_matches};
use crate::project::FolderId;

#[derive(Default)]
pub struct Origins {
    /// The plain roots, and the root modules of units.
    pub roots: BTreeSet<FolderId>,
    /// Those of them that can object but not prove: examples, tests, and roots that are hidden or that git ignores.
    pub objecting: BTreeSet<FolderId>,
    /// The other directories that nothing calls.
    pub libraries: BTreeSet<FolderId>,
    /// Whether something that is not understood may use a module on the way.
    pub has_unread_call: bool,
}

impl Uses<'_> {
    pub fn origins(&self, id: FolderId) -> Arc<Origins> {
        self.origins.get(id, || Arc::new(self.find_origins(id)))
    }

    fn find_origins(&self, id: FolderId) -> Origins {
        let (mut origins, mut seen, mut pending) = (Origins::default(), HashSet::from_iter([id]), vec![id]);
        while let Some(next) = pending.pop() {
            let edges = self.callers().of(next);
            let can_prove = self.can_prove(next, &self.graph[id].directory);
            if self.starts_chains(next) || edges.is_empty() && !can_prove {
                origins.roots.insert(next);
                origins.objecting.extend((!can_prove).then_some(next));
            } else if edges.is_empty() {
                origins.libraries.insert(next);
            }
            origins.has_unread_call |= self.unknown_use(next).is_some();
            pending.extend(edges.iter().map(|edge| edge.caller()).filter(|&caller| seen.insert(caller)));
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
