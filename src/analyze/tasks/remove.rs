//! `remove`: takes the named entries and flags out of every block of a resource, shadowed ones too.

use super::tags;
use crate::analyze::candidate::Candidate;
use crate::analyze::facts::{
    Action, Cause, Decision, NoteKind, Observations, Proposal, Role, RuleOrCheck, StaysIgnored,
};
use crate::analyze::question::Edit;
use crate::config::overrides::PLACEHOLDER;
use crate::config::terraform::{Part, Setting};
use crate::language::edit::{ArgumentEdit, BlockEdit, ListEdit};
use crate::language::lifecycle::LifecycleFlag;
use crate::language::syntax::AttrPath;
use crate::project::FileOrigin;
use crate::rules::{Check, Hold};

pub(super) fn propose(candidate: Candidate, edit: &Edit, observations: &mut Observations) -> Vec<Proposal> {
    if !edit.resources.is_empty() && candidate.patterns(edit).next().is_none() {
        return Vec::new();
    }
    observations.tally.matched += 1;
    let keys = tags::paths(candidate, edit);
    let named =
        Edit { paths: edit.paths.iter().cloned().chain(keys).collect(), is_forced: edit.is_forced, ..Edit::default() };
    let mut proposals = Vec::from_iter(entries(candidate, &named, observations));
    for (&flag, &value) in &edit.set {
        let Some(more) = unset(candidate, flag, value, edit.is_forced, observations) else { continue };
        let removal = proposals.iter_mut().find(|proposal| matches!(proposal.action, Action::Remove(_)));
        match (removal, more) {
            (
                Some(Proposal { action: Action::Remove(edits), set, .. }),
                Proposal { action: Action::Remove(more), set: more_set, .. },
            ) => {
                edits.extend(more);
                set.extend(more_set);
            }
            (_, more) => proposals.push(more),
        }
    }
    proposals
}

/// With a `value`, a flag that has the other one stays.
fn unset(
    candidate: Candidate,
    flag: LifecycleFlag,
    value: Option<bool>,
    is_forced: bool,
    observations: &mut Observations,
) -> Option<Proposal> {
    let Candidate { view, resource, .. } = candidate;
    let in_force = resource.setting(flag)?;
    let propose = |value, action| Proposal {
        set: [(flag, value)].into(),
        ..candidate.propose(RuleOrCheck::Check(Check::REMOVE), Vec::new(), Cause::Asked(None), action)
    };
    let has_other_value = |setting: &Setting| value.zip(setting.value).is_some_and(|(named, actual)| named != actual);
    if has_other_value(&in_force) {
        return None;
    }
    let is_modules = |setting: &Setting| match (&view.file(setting.part).role, &view.file(setting.part).member.origin) {
        (Role::Foreign, _) => true,
        (Role::Locked(_), FileOrigin::Module(_)) => setting.part.file_index != in_force.part.file_index,
        _ => false,
    };
    let (modules, mut own): (Vec<_>, Vec<_>) =
        resource.parts().filter_map(|part| part.setting(flag)).partition(is_modules);
    own.retain(|setting| !has_other_value(setting));
    if own.iter().any(|setting| setting.value.is_none()) {
        return Some(propose(true, Action::Decide(Decision::Held(Hold::ComputedFlag(flag)))));
    }
    if modules.last().is_some_and(|setting| setting.value != Some(false)) {
        if is_forced {
            let proposal = propose(false, candidate.write(false, &[(flag, false)].into(), None));
            return if in_force.value == Some(false) { None } else { Some(proposal) };
        }
        observations.note(Some(candidate.place()), NoteKind::StaysSet { address: resource.address().clone(), flag });
    }
    let edits = own.iter().map(|setting| (view.holder(setting.part), BlockEdit::of(flag, ArgumentEdit::Unset)));
    Some(propose(own.last()?.value?, Action::Remove(edits.collect())))
}

fn entries<'a>(candidate: Candidate<'_, 'a>, edit: &Edit, observations: &mut Observations) -> Option<Proposal> {
    let Candidate { view, resource, .. } = candidate;
    if edit.is_forced
        && let Some(proposal) = force(candidate, edit)
    {
        return Some(proposal);
    }
    let positions = |part: Part<'a>| -> Vec<usize> {
        let file = view.file(part);
        let modules_own = match (&file.role, &file.member.origin) {
            (Role::Foreign, _) => return Vec::new(),
            (Role::Locked(_), FileOrigin::Module(_)) if view.is_taken_over(resource) => return Vec::new(),
            (Role::Managed(ours), _) => ours.repeated(part.declaration),
            _ => Vec::new(),
        };
        let named = part
            .list()
            .paths()
            .enumerate()
            .filter(|(_, path)| edit.paths.contains(path) && !modules_own.contains(path));
        named.map(|(position, _)| position).collect()
    };
    let holder = resource.list_part();
    let dropped_in_force = positions(holder);
    let kept =
        holder.list().paths().enumerate().filter(|(position, _)| dropped_in_force.binary_search(position).is_err());
    let kept: Vec<_> = kept.map(|(_, path)| path).collect();
    for path in &edit.paths {
        if let Some(why) = stays_ignored(candidate, path, &kept) {
            let kind = NoteKind::StaysIgnored { address: resource.address().clone(), path: path.clone(), why };
            observations.note(Some(candidate.place()), kind);
        }
    }

    // A shadowed list that may not be written matters only if it would come into force.
    let stays_shadowed =
        |part: &Part| !kept.is_empty() && part.file_index != holder.file_index && !view.file(*part).role.is_writable();
    let edits = resource.parts().filter(|part| !stays_shadowed(part)).map(|part| (part, positions(part)));
    let edits: Vec<_> = edits.filter(|(_, positions)| !positions.is_empty()).collect();
    let is_listed = |path: &&AttrPath| edits.iter().any(|(part, _)| part.list().paths().any(|listed| listed == *path));
    let paths: Vec<_> = edit.paths.iter().filter(is_listed).cloned().collect();
    paths.first()?;
    let action = match candidate.uncovering(positions) {
        Some(decision) => Action::Decide(decision),
        None if kept.is_empty() && !candidate.forced_out().is_empty() && !takes_placeholder(candidate) => {
            Action::Decide(Decision::NoPlaceholder)
        }
        None => Action::Remove(
            edits
                .into_iter()
                .map(|(part, positions)| (view.holder(part), ListEdit::dropping(positions).into()))
                .collect(),
        ),
    };
    Some(candidate.propose(RuleOrCheck::Check(Check::REMOVE), paths, Cause::Asked(None), action))
}

/// `None` unless one of the entries is the own of a module that only an override can change.
fn force(candidate: Candidate, edit: &Edit) -> Option<Proposal> {
    let Candidate { view, resource, .. } = candidate;
    let holder = resource.list_part();
    let repeated = match &view.file(holder).role {
        Role::Managed(ours) => ours.repeated(holder.declaration),
        Role::Foreign => Vec::new(),
        _ => return None,
    };
    let (positions, paths): (Vec<_>, Vec<_>) =
        holder.list().paths().cloned().enumerate().filter(|(_, path)| edit.paths.contains(path)).unzip();
    let beneath = || {
        resource
            .parts()
            .filter(|part| !matches!(view.file(*part).role, Role::Managed(_)))
            .flat_map(|part| part.list().paths())
    };
    let removed: Vec<_> = paths
        .iter()
        .filter(|path| repeated.contains(path) || beneath().any(|listed| listed == *path))
        .cloned()
        .collect();
    removed.first()?;
    if positions.len() == holder.list().entries().len() && !takes_placeholder(candidate) {
        let action = Action::Decide(Decision::NoPlaceholder);
        return Some(candidate.propose(RuleOrCheck::Check(Check::REMOVE), paths, Cause::Asked(None), action));
    }
    let is_ours = matches!(view.file(holder).role, Role::Managed(_));
    let edit = if is_ours { ListEdit::dropping(positions) } else { ListEdit::default() };
    let action =
        Action::Force { list: view.holder(holder), edit, removed, differs_by_dialect: candidate.differs_by_dialect };
    Some(candidate.propose(RuleOrCheck::Check(Check::REMOVE), paths, Cause::Asked(None), action))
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
    view.folder.base.is_some_and(|base| view.focus.is_judged(base.folder) && view.focus.has_wanted_file(base.folder))
}

fn stays_ignored(candidate: Candidate, path: &AttrPath, kept: &[&AttrPath]) -> Option<StaysIgnored> {
    match kept.iter().find(|listed| listed.covers(path)) {
        Some(listed) if *listed == path => (!edits_module_too(candidate)).then_some(StaysIgnored::ByModule),
        Some(parent) => Some(StaysIgnored::Under((*parent).clone())),
        None if candidate.resource.ignored().is_all() => Some(StaysIgnored::ByAll),
        None => None,
    }
}
