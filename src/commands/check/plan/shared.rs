//! A block that the plans of several roots have. Its entry reaches them all, so `DIR//` cannot limit it to one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::choices::PlanChoices;
use super::unplanned::reached_folders;
use crate::engine::{AddressInRoot, Candidate, Planned};
use crate::language::syntax::AttrPath;
use crate::plan::ChangePattern;

pub struct SharedBlock<'a> {
    /// By the directory of each root.
    instances: BTreeMap<&'a Path, Vec<Planned<'a>>>,
    /// The block's address in each call of each root.
    pub addresses: Arc<BTreeSet<AddressInRoot>>,
}

impl<'a> SharedBlock<'a> {
    /// `None` if an entry reaches only one root that has a plan, as a unit's own override does.
    pub fn of(candidate: Candidate<'a, '_>) -> Option<Self> {
        let analysis = candidate.view.analysis;
        let placement = analysis.placement.as_ref().filter(|placement| placement.plans.len() > 1)?;
        let placed = |id| placement.in_folder(id)?.instances.get(candidate.resource.address());
        let mut instances: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &planned in reached_folders(candidate).into_iter().filter_map(placed).flatten() {
            instances.entry(planned.directory).or_default().push(planned);
        }
        if instances.len() < 2 {
            return None;
        }
        let addresses = instances.values().flatten().map(|planned| planned.in_root(&planned.instance.address.block));
        Some(Self { addresses: Arc::new(addresses.collect()), instances })
    }

    /// Whether the pattern names this attribute of the block in one of the roots, be it changed there or not.
    pub fn is_named_by(&self, pattern: &ChangePattern, path: &AttrPath) -> bool {
        let instances = pattern.directory.as_deref().and_then(|directory| self.instances.get(directory));
        instances.into_iter().flatten().any(|planned| planned.change_is_named_by(pattern, path))
    }

    /// The roots that the entry would reach although each `--accept` for the change is limited to others.
    pub fn roots_not_named(&self, choices: &PlanChoices, planned: Planned, path: &AttrPath) -> Vec<PathBuf> {
        let accepted = || choices.accepted.iter();
        if accepted().any(|pattern| pattern.directory.is_none() && planned.change_is_named_by(pattern, path)) {
            return Vec::new();
        }
        let naming = accepted().filter(|pattern| self.is_named_by(pattern, path));
        let named: BTreeSet<_> = naming.filter_map(|pattern| pattern.directory.as_deref()).collect();
        self.instances.keys().filter(|root| !named.contains(*root)).map(|&root| root.to_owned()).collect()
    }
}
