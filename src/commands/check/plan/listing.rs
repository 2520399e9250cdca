//! Lists the actions of the plans that no block was judged for, so that a report leaves none out.

use foldhash::HashSet;

use super::explained::{PlannedAttribute, PlannedChange};
use super::relocations::Relocations;
use crate::config::terraform::SymbolKind;
use crate::engine::{Analysis, Log, NoteKind, Place, UsedPlan, folder_of};
use crate::language::address::Address;
use crate::plan::{OtherActions, PlannedAction, PlannedInstance, UnseenBlock};
use crate::project::FolderId;
use crate::rules::hide_named_secret;

/// `changes` are those that were judged.
pub fn complete(
    analysis: &Analysis,
    relocations: &Relocations,
    is_applied: bool,
    changes: &mut Vec<PlannedChange>,
    log: &mut Log,
) {
    let judged: HashSet<_> = changes.iter().map(|change| (change.root.as_path(), &change.address)).collect();
    let mut others = Vec::new();
    for used in analysis.placement.iter().flat_map(|placement| &placement.used) {
        for instance in used.plan.instances().filter(|each| each.action != PlannedAction::Nothing) {
            if instance.is_deposed || !judged.contains(&(used.directory.as_path(), &instance.address)) {
                others.push(listed(analysis, used, instance, is_applied));
            }
        }
        for loss in used.plan.losses() {
            log.note(None, NoteKind::Loses { loss: loss.clone().into(), root: used.directory.clone() });
        }
        if used.plan.other_actions != OtherActions::default() {
            log.note(
                None,
                NoteKind::OtherActions {
                    actions: used.plan.other_actions.clone().into(),
                    root: used.directory.clone(),
                },
            );
        }
    }
    changes.extend(others);
    for change in changes.iter_mut().filter(|change| !change.is_deposed) {
        change.relocation = relocations.get(&change.root, &change.address).cloned();
    }
}

fn listed(analysis: &Analysis, used: &UsedPlan, instance: &PlannedInstance, is_applied: bool) -> PlannedChange {
    let mut differences = Vec::new();
    if instance.action.changes_attributes() {
        differences = used.plan.differences(instance, &UnseenBlock, is_applied).unwrap_or_default();
    }
    differences.sort_by_key(|each| !each.forces_replacement);
    let resource_type = instance.address.block.resource.resource_type();
    differences.iter_mut().for_each(|each| hide_named_secret(resource_type, each));
    let place = used.root.and_then(|root| place_of(analysis, root, &instance.address.block));
    let attributes = differences.into_iter().map(PlannedAttribute::not_judged).collect();
    PlannedChange { attributes, ..PlannedChange::new(instance, &used.directory, place) }
}

fn place_of(analysis: &Analysis, root: FolderId, block: &Address) -> Option<Place> {
    let id = folder_of(analysis.graph, root, &block.module)?;
    let outline = analysis.uses.outline(id)?;
    let &(file, item) = outline.get(SymbolKind::Resource, block.resource.as_str())?.0.first()?;
    let member = analysis.graph[id].members.iter().find(|member| member.file.path == file.path)?;
    Some(Place::in_member(member, &item.header()))
}
