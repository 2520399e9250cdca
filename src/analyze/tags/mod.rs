//! `add --tag` and `remove --tag` for AWS, where the provider leaves a tag alone on all that it manages.

mod setters;
mod text;

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rayon::prelude::*;

use self::setters::Setters;
use super::facts::{
    Action, BlockName, Cause, Decision, Gap, GapCause, Judgement, Observations, Obstacle, Place, Proposal, RuleOrCheck,
    Subject,
};
use super::focus::Focus;
use super::providers::{self, ProviderBlock};
use super::question::{Edit, Task};
use crate::config::terraform::{TagKey, UNKNOWN_TEXT};
use crate::project::{FileOrigin, FolderId};
use crate::rules::Check;

/// One block as it is written, and each folder that reads it.
struct Provider<'a> {
    readings: Vec<(FolderId, ProviderBlock<'a>)>,
    /// The position of a reading that the run is about.
    wanted: Option<usize>,
}

pub(super) fn judge(focus: &Focus, observations: &mut Observations) -> Vec<Judgement> {
    let (Task::Add(edit) | Task::Remove(edit)) = focus.question.task else { return Vec::new() };
    if edit.tags.is_empty() || !edit.resources.is_empty() {
        return Vec::new();
    }
    let setters = Setters::new(focus);
    let judge = |provider: &Provider| {
        let wanted = provider.wanted?;
        Some(Judgement::of(provider.readings[wanted].0, provider.propose(focus, wanted, edit, &setters)))
    };
    let judgements: Vec<_> = find(focus, observations).par_iter().filter_map(judge).collect();
    observations.tally.matched += judgements.len();
    judgements
}

fn find<'a>(focus: &Focus<'a>, observations: &mut Observations) -> Vec<Provider<'a>> {
    let (graph, needed) = (focus.graph, needed_roots(focus, observations));
    let mut found: IndexMap<_, Provider> = IndexMap::new();
    for id in graph.ids().filter(|&id| graph[id].is_live && graph.unit_of(id).is_none_or(|node| !node.unit.is_exempt()))
    {
        for block in providers::of_folder(focus, id) {
            let written_in = match (&block.member.origin, graph.unit_of(id)) {
                (FileOrigin::Generated(position), Some(node)) => {
                    let generate = &node.unit.generated_files()[*position].block;
                    (
                        &generate.file,
                        generate.item,
                        block
                            .member
                            .file
                            .document
                            .blocks("provider")
                            .take_while(|item| item.id() != block.item.id())
                            .count(),
                    )
                }
                _ => (&block.member.file.path, block.item.id(), 0),
            };
            let provider = found.entry(written_in).or_insert_with(|| Provider { readings: Vec::new(), wanted: None });
            let is_in_view =
                (focus.is_judged(id) || focus.unit_reading(id).is_some()) && focus.file(id, block.member).is_reported;
            if is_in_view || needed.contains(&id) {
                provider.wanted.get_or_insert(provider.readings.len());
            }
            provider.readings.push((id, block));
        }
    }
    found.into_values().collect()
}

/// The roots whose providers configure the aws resources in the PATHs. Says where there is no such provider.
fn needed_roots(focus: &Focus, observations: &mut Observations) -> BTreeSet<FolderId> {
    let (graph, mut needed) = (focus.graph, BTreeSet::new());
    let has_aws = |id: FolderId| {
        let reported = graph[id].members.iter().filter(|member| focus.file(id, member).is_reported);
        reported.flat_map(|member| &member.file.resources).any(|each| each.address.resource_type().starts_with("aws_"))
    };
    for id in graph.ids().filter(|&id| focus.is_judged(id) && has_aws(id) && !providers::configures(focus, id, id)) {
        let origins = focus.question.uses.origins(id);
        let mut roots = &origins.roots - &origins.objecting;
        // A unit's module is judged for the sake of the units in the PATHs.
        if !focus.has_wanted_file(id) {
            roots.retain(|&root| focus.unit_reading(root).is_some() || focus.has_wanted_file(root));
        }
        let lacking = roots.iter().copied().filter(|&root| !providers::configures(focus, root, id));
        for lacking in lacking.chain(roots.is_empty().then_some(id)) {
            observations.gaps.push(Gap {
                file: graph[lacking].directory.clone(),
                source: None,
                cause: GapCause::NoProvider,
            });
        }
        needed.extend(roots);
    }
    needed
}

impl Provider<'_> {
    fn propose(&self, focus: &Focus, wanted: usize, edit: &Edit, setters: &Setters) -> Vec<Proposal> {
        let (id, block) = self.readings[wanted];
        let is_removal = matches!(focus.question.task, Task::Remove(_));
        let ignored: Vec<_> = self.readings.iter().map(|(id, block)| block.ignored(focus, *id)).collect();
        let is_open = |tag: &&TagKey| match is_removal {
            true => ignored.iter().any(|keys| keys.contains(tag)),
            false => !ignored.iter().all(|keys| keys.iter().any(|key| key.includes(tag))),
        };
        let propose = |tags: &[&TagKey], action| {
            let rule_or_check = RuleOrCheck::Check(if is_removal { Check::REMOVE } else { Check::ADD });
            let proposal =
                Proposal::new(rule_or_check, subject(focus, id, block), Cause::Asked(edit.reason.clone()), action);
            Proposal { paths: tags.iter().map(|tag| tag.path()).collect(), ..proposal }
        };
        let (mut proposals, mut tags) = (Vec::new(), Vec::new());
        for tag in edit.tags.iter().filter(is_open) {
            let mut readings = self.readings.iter().filter(|_| !is_removal);
            match readings.find_map(|&(id, block)| setters.of(id, block, tag)) {
                Some(place) => proposals.push(propose(
                    &[tag],
                    Action::Decide(Decision::SetsTag { place: place.into(), by_provider: true }),
                )),
                None => tags.push(tag),
            }
        }
        let is_emptied = is_removal && !tags.is_empty() && ignored[wanted].iter().all(|key| tags.contains(&key));
        if let Some(beneath) = block.beneath()
            && is_emptied
        {
            let paths = beneath.ignored(focus, id).iter().map(TagKey::path).collect();
            proposals.push(propose(
                &tags,
                Action::Decide(Decision::Uncovers { paths, file: beneath.member.file.name.full.clone() }),
            ));
        } else if !tags.is_empty() {
            let broken = self.readings.iter().find_map(|(id, _)| focus.graph[*id].broken.first());
            let edit = match broken {
                Some(broken) => Err(Obstacle::BrokenFile { file: broken.user_file.path.clone() }),
                None => text::edit(focus, id, block, &tags, edit.reason.as_deref()),
            };
            proposals.push(propose(&tags, Action::EditProvider { edit, is_removal }));
        }
        proposals
    }
}

/// An inherited block is shown where it is written, once, and not at each unit.
fn subject(focus: &Focus, id: FolderId, block: ProviderBlock) -> Subject {
    let place = match (&block.member.origin, focus.graph.unit_of(id)) {
        (FileOrigin::Generated(position), Some(node)) if node.unit.generated_files()[*position].block.is_inherited => {
            let generated = &node.unit.generated_files()[*position];
            Place::new(&generated.block.file, &generated.block.document.text, &generated.item().header())
        }
        _ => Place::in_member(block.member, &block.item.header()),
    };
    Subject { place, block: BlockName::Provider(block.name().replace(UNKNOWN_TEXT, "*")), extent: block.item.span() }
}
