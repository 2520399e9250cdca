//! What `add` and `remove` are asked for.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::tags::providers::WrittenProvider;
use crate::config::terraform::TagKey;
use crate::engine::{
    Analysis, Candidate, Log, NoteKind, Outcome, Proposal, Proposals, Undeclared, each_resource, leftovers_in_units,
};
use crate::language::address::ResourcePattern;
use crate::language::lifecycle::{LifecycleFlag, LifecycleFlags};
use crate::language::syntax::AttrPath;

#[derive(Debug, Default)]
pub struct EditRequest {
    /// Empty if only tags are named, which are then ignored everywhere.
    pub resources: Vec<ResourcePattern>,
    pub tags: Vec<TagKey>,
    pub paths: Vec<AttrPath>,
    /// Without a value, `add` sets a flag to true, and `remove` takes out either value.
    pub set: BTreeMap<LifecycleFlag, Option<bool>>,
}

/// How many resources and providers a request was about.
#[derive(Debug, Default)]
pub struct MatchCount(pub usize);

impl EditRequest {
    /// What `add` sets.
    pub fn flags(&self) -> LifecycleFlags {
        self.set.iter().map(|(&flag, value)| (flag, value.unwrap_or(true))).collect()
    }

    /// Asks `on_resource` and `on_provider` about all that the request names.
    pub(super) fn propose(
        &self,
        analysis: &Analysis,
        log: &mut Log,
        on_resource: impl Fn(Candidate, &mut Log) -> Vec<Proposal> + Sync,
        on_provider: impl Fn(&WrittenProvider) -> Vec<Proposal> + Sync + Send,
    ) -> (Proposals, MatchCount) {
        let (mut proposals, counts) =
            each_resource(analysis, Undeclared::Include, log, |candidate, count: &mut usize, log| {
                if !self.resources.is_empty() && candidate.patterns(&self.resources).next().is_none() {
                    return Vec::new();
                }
                *count += 1;
                on_resource(candidate, log)
            });
        proposals.all.extend(leftovers_in_units(analysis, log));
        let is_for_providers = !self.tags.is_empty() && self.resources.is_empty();
        let providers = if is_for_providers { WrittenProvider::all(analysis, log) } else { Vec::new() };
        proposals.all.par_extend(providers.par_iter().flat_map_iter(on_provider));
        (proposals, MatchCount(counts.iter().sum::<usize>() + providers.len()))
    }

    /// Says where the request reaches further than it seems to, or nowhere.
    pub(super) fn note_reach(&self, outcome: &mut Outcome<MatchCount>) {
        let log = &mut outcome.log;
        if outcome.output.0 > 0 {
            let instances = self.resources.iter().filter_map(|pattern| pattern.instance.clone());
            instances.for_each(|address| log.note(None, NoteKind::EveryInstance(address)));
        } else if log.faults.is_empty() && log.gaps.is_empty() {
            log.note(None, NoteKind::NothingMatched);
        }
    }
}
