//! `--tag` for AWS, where the provider leaves a tag alone on all that it manages.
use std::collections::BTreeSet;

use indexmap::IndexMap;

use crate::config::terraform::{TagKey, UNKNOWN_TEXT};
use crate::config::terragrunt::GeneratedFile;
use crate::engine::providers::{self, ProviderBlock};
use crate::engine::{Action, Analysis, BlockName, Cause, Gap, GapCause, Log, Place, Proposal, Subject};
use crate::language::edit::Comment;
use crate::language::lifecycle::Lifecycle;
use crate::project::{FileOrigin, FolderId, Graph};
use crate::rules::Check;
use crate::write::{ListEntry, Operation, TargetBlock, TargetKind};

/// A `provider "aws"` block as it is written. Units that inherit it all read the same text.
pub struct WrittenProvider<'a> {
    analysis: &'a Analysis<'a>,
    /// The folder that the run is about, and the block as that folder reads it.
    pub folder: FolderId,
    pub block: ProviderBlock<'a>,
    /// The block in each folder that reads it.
    pub readings: Vec<(FolderId, ProviderBlock<'a>)>,
}

impl<'a> WrittenProvider<'a> {
    /// Those in the PATHs, and those that configure resources in them.
    pub fn all(analysis: &'a Analysis<'a>, log: &mut Log) -> Vec<Self> {
        let (graph, focus, needed) = (analysis.graph, analysis.focus, needed_roots(analysis, log));
        let mut by_text: IndexMap<_, Vec<_>> = IndexMap::new();
        for id in
            graph.ids().filter(|&id| graph[id].is_live && graph.unit_of(id).is_none_or(|node| !node.unit.is_exempt()))
        {
            for block in providers::of_folder(analysis, id) {
                let written_in = match generated_by(graph, id, block) {
                    Some(GeneratedFile { block: generate, .. }) => {
                        let earlier =
                            block.item.document.blocks("provider").take_while(|item| item.id() != block.item.id());
                        (&generate.file, generate.item, earlier.count())
                    }
                    None => (&block.member.file.path, block.item.id(), 0),
                };
                by_text.entry(written_in).or_default().push((id, block));
            }
        }
        let is_wanted = |(id, block): &&(FolderId, ProviderBlock)| {
            (focus.is_judged(*id) || focus.unit_reading(*id).is_some()) && focus.reports(*id, block.member)
                || needed.contains(id)
        };
        let provider = |readings: Vec<_>| {
            let &(folder, block) = readings.iter().find(is_wanted)?;
            Some(Self { analysis, folder, block, readings })
        };
        by_text.into_values().filter_map(provider).collect()
    }

    /// What it ignores in each folder that reads it.
    pub fn ignored(&self) -> Vec<Vec<TagKey>> {
        self.readings.iter().map(|(id, block)| block.ignored(self.analysis, *id)).collect()
    }

    /// One change for each list of `ignore_tags` that the tags belong in.
    pub fn change(
        &self,
        tags: &[&TagKey],
        operation: fn(Vec<ListEntry>) -> Operation,
        comment: Option<Comment>,
    ) -> Action {
        let read_in = self.readings.iter().map(|(id, _)| *id).collect();
        let kind = TargetKind::Provider { member: self.block.member.clone(), read_in };
        let target = TargetBlock { item: self.block.item.id(), kind };
        let change = |is_prefix| {
            let of_list = || tags.iter().filter(|tag| tag.is_prefix == is_prefix);
            let entries = of_list().map(|tag| ListEntry::Text(tag.text.clone())).collect();
            Some(target.clone().change(of_list().next()?.argument(), operation(entries), comment.clone()))
        };
        Action::Change([false, true].into_iter().filter_map(change).collect())
    }

    pub fn propose(&self, check: Check, tags: &[&TagKey], cause: Cause, action: Action) -> Proposal {
        let block = self.block;
        // An inherited block is shown where it is written, once, and not at each unit.
        let place = match generated_by(self.analysis.graph, self.folder, block).filter(|each| each.block.is_inherited) {
            Some(generated) => {
                Place::new(&generated.block.file, &generated.block.document.text, &generated.item().header())
            }
            None => Place::in_member(block.member, &block.item.header()),
        };
        let name = BlockName::Provider(block.name().replace(UNKNOWN_TEXT, "*"));
        let subject = Subject { place, block: name, extent: block.item.span() };
        let lifecycle = Lifecycle::ignoring(tags.iter().map(|tag| tag.path()).collect());
        Proposal::new(self.folder, check, subject, lifecycle, cause, action)
    }
}

fn generated_by<'g>(graph: &'g Graph, id: FolderId, block: ProviderBlock) -> Option<&'g GeneratedFile> {
    let FileOrigin::Generated(position) = block.member.origin else { return None };
    graph.unit_of(id)?.unit.generated_files().get(position)
}

/// The roots whose providers configure the aws resources in the PATHs. Says where there is no such provider.
fn needed_roots(analysis: &Analysis, log: &mut Log) -> BTreeSet<FolderId> {
    let (graph, mut needed) = (analysis.graph, BTreeSet::new());
    let has_aws = |id: FolderId| {
        let reported = graph[id].members.iter().filter(|member| analysis.focus.reports(id, member));
        reported.flat_map(|member| &member.file.resources).any(|each| each.address.resource_type().starts_with("aws_"))
    };
    for id in graph
        .ids()
        .filter(|&id| analysis.focus.is_judged(id) && has_aws(id) && !providers::configures(analysis, id, id))
    {
        let origins = analysis.uses.origins(id);
        let mut roots = &origins.roots - &origins.objecting;
        // A unit's module is judged for the sake of the units in the PATHs.
        if !analysis.focus.has_wanted_file(id) {
            roots.retain(|&root| analysis.focus.unit_reading(root).is_some() || analysis.focus.has_wanted_file(root));
        }
        let lacking = roots.iter().copied().filter(|&root| !providers::configures(analysis, root, id));
        for lacking in lacking.chain(roots.is_empty().then_some(id)) {
            log.gaps.push(Gap { file: graph[lacking].directory.clone(), source: None, cause: GapCause::NoProvider });
        }
        needed.extend(roots);
    }
    needed
}
