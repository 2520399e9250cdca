//! `remove`: takes the named entries and flags out of every block of a resource, shadowed ones too.

use super::request::{EditRequest, MatchCount};
use super::tags::providers::WrittenProvider;
use super::tags::resources;
use crate::config::overrides::{OverrideFile, PLACEHOLDER};
use crate::config::terraform::{Part, Setting, TagKey};
use crate::engine::{
    Action, Analysis, BlockName, Candidate, Cause, Command, Log, ModuleView, NoteKind, Outcome, Proposal, Proposals,
    Run, StaysIgnored,
};
use crate::language::address::ResourcePattern;
use crate::language::edit::Argument;
use crate::language::lifecycle::{Lifecycle, LifecycleFlag};
use crate::language::syntax::{AttrPath, PathSet};
use crate::project::FileOrigin;
use crate::rules::{Check, Decision};
use crate::write::{Change, ListEntry, Operation, StaleOverrides};

#[derive(Debug, Default)]
pub struct Remove {
    pub request: EditRequest,
    /// Whether it also takes out what a remote module itself ignores or sets.
    pub is_forced: bool,
}

impl Remove {
    pub fn run(&self, run: Run) -> Outcome<()> {
        let mut outcome = run.execute(self);
        self.request.note_reach(&mut outcome);
        outcome.map(drop)
    }

    fn on_resource(&self, candidate: Candidate, log: &mut Log) -> Vec<Proposal> {
        let paths = [self.request.paths.clone(), resources::paths(candidate, &self.request)].concat();
        let forced = self.is_forced.then(|| force(candidate, &paths)).flatten();
        let mut all: Vec<_> = forced.or_else(|| entries(candidate, &paths, log)).into_iter().collect();
        if let [(removed, Action::Change(_))] = &all[..] {
            note_managed_again(candidate, &removed.paths, self.is_forced, log);
        }
        all.extend(
            self.request.set.iter().filter_map(|(&flag, &value)| unset(candidate, flag, value, self.is_forced, log)),
        );

        // All that is simply taken out of one resource is one finding.
        let (mut removed, mut changes, mut proposals) = (Lifecycle::default(), Vec::new(), Vec::new());
        let propose = |lifecycle, action| candidate.propose(Check::REMOVE, lifecycle, Cause::Asked(None), action);
        for (lifecycle, action) in all {
            match action {
                Action::Change(more) if more.iter().all(is_plain_removal) => {
                    removed.paths.extend(lifecycle.paths);
                    removed.set.extend(lifecycle.set);
                    changes.extend(more);
                }
                action => proposals.push(propose(lifecycle, action)),
            }
        }
        if !changes.is_empty() {
            proposals.push(propose(removed, Action::Change(changes)));
        }
        proposals
    }

    fn on_provider(&self, analysis: &Analysis, provider: &WrittenProvider) -> Option<Proposal> {
        let ignored = provider.ignored();
        let tags: Vec<_> =
            self.request.tags.iter().filter(|tag| ignored.iter().any(|keys| keys.contains(tag))).collect();
        tags.first()?;
        let is_emptied = provider.block.ignored(analysis, provider.folder).iter().all(|key| tags.contains(&key));
        let action = match provider.block.beneath().filter(|_| is_emptied) {
            Some(beneath) => {
                let paths = beneath.ignored(analysis, provider.folder).iter().map(TagKey::path).collect();
                Action::decide(Decision::Uncovers { paths, file: beneath.member.file.name.full.clone() })
            }
            None => provider.change(&tags, Operation::Remove, None),
        };
        Some(provider.propose(Check::REMOVE, &tags, Cause::Asked(None), action))
    }
}

impl Command for Remove {
    type Output = MatchCount;

    const STALE_OVERRIDES: StaleOverrides = StaleOverrides::EditAsTheyAre;

    fn propose(&self, analysis: &Analysis, log: &mut Log) -> (Proposals, MatchCount) {
        let on_provider = |provider: &WrittenProvider| self.on_provider(analysis, provider).into_iter().collect();
        let (proposals, count) =
            self.request.propose(analysis, log, |candidate, log| self.on_resource(candidate, log), on_provider);
        for proposal in proposals.all.iter().filter(|proposal| !proposal.changes().is_empty()) {
            if matches!(proposal.subject.block, BlockName::Provider(_)) {
                proposal.lifecycle.paths.iter().for_each(|path| log.note(None, NoteKind::ManagedAgain(path.clone())));
            }
        }
        (proposals, count)
    }

    fn patterns(&self) -> &[ResourcePattern] {
        &self.request.resources
    }

    fn can_work_from(&self, _: &[&OverrideFile], _: bool) -> bool {
        !self.is_forced
    }
}

/// An entry that did nothing, or whose attribute stays ignored, leaves the next apply as it is.
fn note_managed_again(candidate: Candidate, removed: &[AttrPath], is_forced: bool, log: &mut Log) {
    let Candidate { view, module, resource, .. } = candidate;
    let in_force = resource.list_part();
    let modules_own = view.file(in_force).ours.map(|ours| ours.repeated(in_force.declaration)).unwrap_or_default();
    let goes = |path: &AttrPath| removed.contains(path) && (is_forced || !modules_own.contains(path));
    let kept: PathSet = in_force.list().paths().filter(|path| !goes(path)).collect();
    for path in in_force.list().paths().filter(|path| !kept.covers(path)) {
        if !module.is_certainly_refused(resource, path) {
            log.note(None, NoteKind::ManagedAgain(path.clone()));
        }
    }
}

fn is_plain_removal(change: &Change) -> bool {
    change.argument().is_some_and(|change| matches!(change.operation, Operation::Remove(_) | Operation::Unset))
}

/// Whether the block is in a unit's local module, which the run may not edit.
fn is_in_locked_module(view: &ModuleView, part: Part) -> bool {
    matches!(view.file(part).member.origin, FileOrigin::Module(_)) && !view.is_editable(part)
}

/// With a `value`, a flag that has the other one stays.
fn unset(
    candidate: Candidate,
    flag: LifecycleFlag,
    value: Option<bool>,
    is_forced: bool,
    log: &mut Log,
) -> Option<(Lifecycle, Action)> {
    let Candidate { view, resource, .. } = candidate;
    let (in_force, setting_to) = (resource.setting(flag)?, |value| Lifecycle::setting([(flag, value)]));
    let has_other_value = |setting: &Setting| value.zip(setting.value).is_some_and(|(named, actual)| named != actual);
    if has_other_value(&in_force) {
        return None;
    }
    let is_modules = |Setting { part, .. }: &Setting| {
        view.is_foreign(*part) || is_in_locked_module(view, *part) && part.file_index != in_force.part.file_index
    };
    let (modules, mut own): (Vec<_>, Vec<_>) =
        resource.parts().filter_map(|part| part.setting(flag)).partition(is_modules);
    own.retain(|setting| !has_other_value(setting));
    if own.iter().any(|setting| setting.value.is_none()) {
        return Some((setting_to(true), Action::decide(Decision::ComputedFlag(flag))));
    }
    if modules.last().is_some_and(|setting| setting.value != Some(false)) {
        if is_forced {
            let action = candidate.put_in_force(&setting_to(false), None);
            return (in_force.value != Some(false)).then(|| (setting_to(false), action));
        }
        log.note(Some(candidate.place()), NoteKind::StaysSet { address: resource.address().clone(), flag });
    }
    let changes = own.iter().map(|setting| candidate.target(setting.part).change(flag, Operation::Unset, None));
    Some((setting_to(own.last()?.value?), Action::Change(changes.collect())))
}

fn entries<'a>(candidate: Candidate<'_, 'a>, named: &[AttrPath], log: &mut Log) -> Option<(Lifecycle, Action)> {
    let Candidate { view, resource, .. } = candidate;
    let dropped = |part: Part<'a>| -> Vec<AttrPath> {
        if view.is_foreign(part) || is_in_locked_module(view, part) && view.is_taken_over(resource) {
            return Vec::new();
        }
        let modules_own = view.file(part).ours.map(|ours| ours.repeated(part.declaration)).unwrap_or_default();
        part.list().paths().filter(|path| named.contains(path) && !modules_own.contains(path)).cloned().collect()
    };
    let (in_force, dropped_in_force) = (resource.list_part(), dropped(resource.list_part()));
    let kept: Vec<_> = in_force.list().paths().filter(|path| !dropped_in_force.contains(path)).collect();
    for path in named {
        if let Some(why) = stays_ignored(candidate, path, &kept) {
            let kind = NoteKind::StaysIgnored { address: resource.address().clone(), path: path.clone(), why };
            log.note(Some(candidate.place()), kind);
        }
    }

    // A shadowed list that may not be written matters only if it would come into force.
    let stays_shadowed =
        |part: &Part| !kept.is_empty() && part.file_index != in_force.file_index && !view.is_editable(*part);
    let lists = resource.parts().filter(|part| !stays_shadowed(part)).map(|part| (part, dropped(part)));
    let lists: Vec<_> = lists.filter(|(_, dropped)| !dropped.is_empty()).collect();
    let is_listed = |path: &&AttrPath| lists.iter().any(|(part, _)| part.list().paths().any(|listed| listed == *path));
    let paths: Vec<_> = named.iter().filter(is_listed).cloned().collect();
    paths.first()?;
    let positions = |part: Part<'a>| {
        let dropped = dropped(part);
        part.list()
            .paths()
            .enumerate()
            .filter(|(_, path)| dropped.contains(path))
            .map(|(position, _)| position)
            .collect()
    };
    let action = match candidate.uncovering(positions) {
        Some(decision) => Action::decide(decision),
        None if kept.is_empty() && !candidate.forced_out().is_empty() && !takes_placeholder(candidate) => {
            Action::decide(Decision::NoPlaceholder)
        }
        None => Action::Change(lists.iter().map(|(part, dropped)| removal(candidate, *part, dropped)).collect()),
    };
    Some((Lifecycle::ignoring(paths), action))
}

fn removal(candidate: Candidate, part: Part, paths: &[AttrPath]) -> Change {
    candidate.target(part).change(Argument::IGNORE_CHANGES, Operation::Remove(ListEntry::attributes(paths)), None)
}

/// `None` unless one of the entries is the own of a module that only an override can change.
fn force(candidate: Candidate, named: &[AttrPath]) -> Option<(Lifecycle, Action)> {
    let Candidate { view, resource, .. } = candidate;
    let (in_force, ours) = (resource.list_part(), view.file(resource.list_part()).ours);
    if ours.is_none() && !view.is_foreign(in_force) {
        return None;
    }
    let repeated = ours.map(|ours| ours.repeated(in_force.declaration)).unwrap_or_default();
    let paths: Vec<_> = in_force.list().paths().filter(|path| named.contains(path)).cloned().collect();
    let beneath =
        || resource.parts().filter(|part| view.file(*part).ours.is_none()).flat_map(|part| part.list().paths());
    let is_modules = |path: &&AttrPath| repeated.contains(path) || beneath().any(|listed| listed == *path);
    let left_out: Vec<_> = paths.iter().filter(is_modules).cloned().collect();
    left_out.first()?;
    let action = if paths.len() == in_force.list().entries().len() && !takes_placeholder(candidate) {
        Action::decide(Decision::NoPlaceholder)
    } else {
        let leaving = candidate.target(in_force).change(Argument::IGNORE_CHANGES, Operation::LeaveOut(left_out), None);
        Action::Change(ours.map(|_| removal(candidate, in_force, &paths)).into_iter().chain([leaving]).collect())
    };
    Some((Lifecycle::ignoring(paths), action))
}

/// Whether the type is known to have the attribute that stands in for an empty list.
fn takes_placeholder(Candidate { module, resource, .. }: Candidate) -> bool {
    match module.shape(resource) {
        Some(shape) => shape.member(PLACEHOLDER).is_some(),
        None => ["terraform_data", "null_resource"].contains(&resource.resource_type()),
    }
}

/// Whether the run is about the unit's local module as well. The override then follows the edit there.
fn edits_module_too(Candidate { view, .. }: Candidate) -> bool {
    view.folder.base.is_some_and(|base| {
        view.analysis.focus.is_judged(base.folder) && view.analysis.focus.has_wanted_file(base.folder)
    })
}

fn stays_ignored(candidate: Candidate, path: &AttrPath, kept: &[&AttrPath]) -> Option<StaysIgnored> {
    match kept.iter().find(|listed| listed.covers(path)) {
        Some(listed) if *listed == path => (!edits_module_too(candidate)).then_some(StaysIgnored::ByModule),
        Some(parent) => Some(StaysIgnored::Under((*parent).clone())),
        None if candidate.resource.ignored().is_all() => Some(StaysIgnored::ByAll),
        None => None,
    }
}
