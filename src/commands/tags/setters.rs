//! Where a configuration sets a tag itself. If its provider ignored that tag, every plan would try to set it again.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;

use crate::config::terraform::{OwnValues, TagKey, speaks_of_tags};
use crate::engine::providers::ProviderBlock;
use crate::engine::{Analysis, ModuleView, Place};
use crate::language::syntax::{AttrPath, Item, Step};
use crate::project::FolderId;
use crate::rules::ResourceQuery;
use crate::system::memo::Memo;

/// Where an aws resource sets tags that its provider's `ignore_tags` hides when it reads them back.
const TAGGED: [&str; 6] =
    ["tags", "tag", "volume_tags", "root_block_device.tags", "ebs_block_device.tags", "tag_specifications.tags"];

pub struct Setters<'a> {
    analysis: &'a Analysis<'a>,
    /// For each key that a folder sets, the first place.
    known: Memo<FolderId, Arc<BTreeMap<String, Place>>>,
}

impl<'a> Setters<'a> {
    pub fn new(analysis: &'a Analysis<'a>) -> Self {
        Self { analysis, known: Memo::default() }
    }

    /// In the provider's `default_tags`, or anywhere in the configuration that begins at `root`.
    pub fn of(&self, root: FolderId, provider: ProviderBlock, tag: &TagKey) -> Option<Place> {
        let (graph, values) = (self.analysis.graph, provider.values(self.analysis, root));
        let defaults = AttrPath::attribute("default_tags").join([Step::Attr("tags".to_owned())]);
        if self.analysis.uses.keys_of(root, provider.item, &defaults, &values).iter().any(|key| tag.covers(key)) {
            return Some(Place::in_member(provider.member, &provider.item.header()));
        }
        let (mut seen, mut pending) = (HashSet::from_iter([root]), vec![root]);
        while let Some(id) = pending.pop() {
            let keys = self.known.get(id, || Arc::new(self.keys_in(id)));
            if let Some((_, place)) = keys.iter().find(|(key, _)| tag.covers(key)) {
                return Some(place.clone());
            }
            pending.extend(graph.children(id).chain(graph.stand_in(id)).filter(|&next| seen.insert(next)));
        }
        None
    }

    fn keys_in(&self, id: FolderId) -> BTreeMap<String, Place> {
        let (graph, uses) = (self.analysis.graph, self.analysis.uses);
        let (view, mut keys) = (ModuleView::new(self.analysis, id, None), BTreeMap::new());
        if graph.stand_in(id).is_some() && !graph[id].adds_to_base {
            return keys;
        }
        let places: Vec<AttrPath> = TAGGED.iter().filter_map(|path| path.parse().ok()).collect();
        view.with_readings(|readings| {
            for module in readings {
                for resource in module.resources.iter().filter(|resource| module.provider(resource).source.is_aws()) {
                    for key in places
                        .iter()
                        .flat_map(|path| ResourceQuery::new(module, resource, id, uses).keys_in_some_use(path))
                    {
                        keys.entry(key).or_insert_with(|| view.subject(resource).place);
                    }
                }
            }
        });
        // A module whose code is not at hand most likely passes on the tags that it is given.
        for &unit in graph[id].units.iter().filter(|unit| graph.units[unit.0].missing_code.is_some()) {
            for key in uses.input_tags(unit) {
                keys.entry(key).or_insert_with(|| Place::of_reported(&graph.units[unit.0].reported_at));
            }
        }
        let values = OwnValues::new(uses.outline(id).unwrap_or_default());
        for member in &graph[id].members {
            for call in member.file.calls.iter().filter(|call| uses.called(id.0, &call.name).is_none()) {
                let block = member.file.document.item(call.block);
                for key in block.children().flat_map(|argument| self.passed_in(id, block, argument, &values)) {
                    keys.entry(key).or_insert_with(|| Place::in_member(member, &block.header()));
                }
            }
        }
        keys
    }

    /// The tags in one argument of a call.
    fn passed_in(&self, id: FolderId, call: Item, argument: Item, values: &OwnValues) -> Vec<String> {
        if argument.is_block() {
            return Vec::new();
        }
        let (name, mut keys) = (argument.name(), Vec::new());
        if speaks_of_tags(&name) {
            keys.extend(self.analysis.uses.keys_of(id, call, &AttrPath::attribute(&name), values));
        }
        keys.extend(self.analysis.uses.tags_passed(id, argument, values));
        keys
    }
}
