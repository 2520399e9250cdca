//! The changes to a block that somebody may have meant. An entry reaches every instance, so it would hide them.

use std::collections::{BTreeMap, BTreeSet};

use crate::language::address::InstanceAddress;
use crate::language::syntax::AttrPath;
use crate::plan::PlannedInstance;

/// The instances of one plan that have such a change: by path, and then by their address without keys.
#[derive(Default)]
pub struct IntendedChanges<'m>(BTreeMap<AttrPath, BTreeMap<String, BTreeSet<&'m InstanceAddress>>>);

impl<'m> IntendedChanges<'m> {
    pub fn add(&mut self, path: &AttrPath, instance: &'m PlannedInstance) {
        let blocks = self.0.entry(path.clone()).or_default();
        blocks.entry(instance.address.block.to_string()).or_default().insert(&instance.address);
    }

    /// The instances whose change an entry for `path` would hide, each with its address without keys.
    pub fn hidden_by<'s>(
        &'s self,
        path: &'s AttrPath,
    ) -> impl Iterator<Item = (&'s str, &'s BTreeSet<&'m InstanceAddress>)> {
        let above = (1..path.steps().len()).filter_map(|length| self.0.get(&path.prefix(length)));
        let below = self.0.range(path..).take_while(|(other, _)| path.covers(other));
        let blocks = above.chain(below.map(|(_, blocks)| blocks)).flatten();
        blocks.map(|(block, instances)| (block.as_str(), instances))
    }

    pub fn overlaps(&self, path: &AttrPath) -> bool {
        self.hidden_by(path).next().is_some()
    }
}
