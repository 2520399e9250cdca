//! `audit`: what is in force, and what a clean plan would keep quiet about.

use std::collections::BTreeSet;

use foldhash::HashMap;
use indexmap::IndexSet;

use super::hiding::is_hiding;
use super::{lint, obsolete};
use crate::analyze::candidate::Candidate;
use crate::analyze::facts::{
    Action, Cause, Decision, ListedEntry, ListedSetting, NoteKind, Observations, Proposal, Role, RuleOrCheck, Subject,
};

use crate::config::terraform::{IgnoreList, Part};
use crate::language::edit::Argument;
use crate::language::lifecycle::LifecycleFlag;
use crate::language::syntax::{AttrPath, PathSet};
use crate::plan::PlannedInstance;
use crate::rules::{Check, Protected};

/// The provider takes these from its own configuration, which a rebuild has too.
const FROM_THE_PROVIDER: [&str; 3] = ["region", "project", "timeouts"];

const DROPPED_FROM_OVERRIDES: [&str; 2] = ["replace_triggered_by", "enabled"];

pub(super) fn propose(candidate: Candidate, observations: &mut Observations) -> Vec<Proposal> {
    let (mut proposals, holder) = (Vec::new(), candidate.resource.list_part());
    for part in candidate.resource.parts() {
        let repairs = lint::propose(candidate, part);
        if part.file_index == holder.file_index {
            list_entries(candidate, &repairs, observations);
        }
        proposals.extend(repairs);
    }
    if holder.list().is_all() {
        let action = Action::Decide(Decision::ListAttributes);
        proposals.push(candidate.propose(
            RuleOrCheck::Check(Check::IGNORES_ALL),
            Vec::new(),
            Cause::IgnoresAll,
            action,
        ));
    }
    list_settings(candidate, observations);
    proposals.extend(dropped_arguments(candidate));
    proposals.extend(shadowed(candidate));
    proposals.extend(obsolete::propose(candidate));
    proposals.extend(undeclared(candidate, observations));
    proposals
}

/// `repairs` are those of the list in force.
fn list_entries(candidate: Candidate, repairs: &[Proposal], observations: &mut Observations) {
    let Candidate { view, resource, .. } = candidate;
    let holder = resource.list_part();
    let entry = |span, path: Option<AttrPath>, hides, repaired| ListedEntry {
        is_hiding: path.as_ref().and_then(|path| is_hiding(candidate, path)),
        place: view.place(holder, span),
        address: candidate.address(),
        path,
        hides,
        repaired,
    };
    let entries = match holder.list() {
        IgnoreList::All(span) => {
            return observations.entries.push(entry(span, None, Some(Protected::Everything), None));
        }
        IgnoreList::Entries(entries) => entries,
    };
    let mut repaired: HashMap<usize, Option<AttrPath>> = HashMap::default();
    for proposal in repairs.iter().filter(|proposal| !candidate.is_silenced(&proposal.rule_or_check)) {
        if let Action::Repair(_, edit, _) = &proposal.action {
            repaired.extend(edit.dropped.iter().map(|&position| (position, None)));
            repaired.extend(edit.respelled.iter().map(|(&position, right)| (position, right.parse().ok())));
        }
    }
    let is_placeholder =
        |path| matches!(&view.file(holder).role, Role::Managed(ours) if ours.is_placeholder(holder.declaration, path));
    for (position, each) in entries.iter().enumerate().filter(|(_, each)| !is_placeholder(&each.path)) {
        let hides = candidate.protection(&each.path);
        observations.entries.push(entry(&each.span, Some(each.path.clone()), hides, repaired.remove(&position)));
    }
}

fn list_settings(candidate: Candidate, observations: &mut Observations) {
    for flag in LifecycleFlag::ALL {
        if let Some(setting) = candidate.resource.setting(flag) {
            let (place, address) = (candidate.view.place(setting.part, &setting.argument.span()), candidate.address());
            observations.settings.push(ListedSetting { flag, value: setting.value, place, address });
        }
    }
}

fn dropped_arguments(candidate: Candidate) -> Vec<Proposal> {
    let (view, mut proposals) = (candidate.view, Vec::new());
    let is_users = |part: &Part| view.file(*part).is_reported && !candidate.is_someone_elses(*part);
    for part in candidate.resource.parts().filter(|part| part.file.name.is_override()).filter(is_users) {
        for name in DROPPED_FROM_OVERRIDES {
            let Some(argument) = Argument::lifecycle(name).find(part.block()) else { continue };
            let subject = Subject { place: view.place(part, &argument.header()), ..view.subject_at(part) };
            let cause = Cause::DroppedArgument { name, file: part.file.name.full.clone() };
            proposals.push(Proposal::new(
                RuleOrCheck::Check(Check::INEFFECTIVE_OVERRIDE),
                subject,
                cause,
                Action::Decide(Decision::MoveToOwnBlock),
            ));
        }
    }
    proposals
}

fn shadowed(candidate: Candidate) -> Option<Proposal> {
    let (resource, holder) = (candidate.resource, candidate.resource.list_part());
    let others = resource.parts().filter(|part| part.file_index != holder.file_index);
    let removed = candidate.forced_out();
    let replaced: Vec<_> = others.flat_map(|part| part.list().paths()).collect();
    let all: PathSet = replaced.iter().copied().collect();
    // An entry that would be a finding in the other list is not worth repeating there.
    let dropped: IndexSet<_> = replaced
        .into_iter()
        .filter(|path| !resource.ignores(path) && !removed.contains(path) && !all.has_parent_of(path))
        .filter(|path| !candidate.module.is_certainly_refused(resource, path))
        .cloned()
        .collect();
    dropped.first()?;
    let winner = holder.file.name.full.clone();
    let action = Action::Decide(Decision::Repeat { winner: winner.clone() });
    Some(candidate.propose(
        RuleOrCheck::Check(Check::SHADOWED_ENTRY),
        Vec::from_iter(dropped),
        Cause::Shadowed { winner },
        action,
    ))
}

fn undeclared(candidate: Candidate, observations: &mut Observations) -> Option<Proposal> {
    let Candidate { module, resource, .. } = candidate;
    // After the apply, the `import` block still tells, and a later plan has the same values.
    let is_imported = |instance: &PlannedInstance| {
        instance.is_imported || !instance.is_created && module.is_imported(resource.address())
    };
    let imported: Vec<_> = candidate.instances().iter().filter(|planned| is_imported(planned.instance)).collect();
    imported.first()?;
    observations.tally.imports_checked += 1;
    let Some(shape) = module.shape(resource) else {
        let kind = NoteKind::ImportUnchecked { resource_type: resource.resource_type().to_owned() };
        observations.note(Some(candidate.place()), kind);
        return None;
    };
    let mut paths = BTreeSet::new();
    for (name, holds_blocks) in imported.iter().flat_map(|planned| planned.plan.filled_attributes(planned.instance)) {
        let Some(member) = shape.member(&name).filter(|member| !member.is_computed_only()) else { continue };
        let path = AttrPath::attribute(&name);
        // Any other argument that is left out takes its default, in a rebuild as well.
        let survives_only_in_state = member.is_optional_and_computed() || holds_blocks || resource.ignores(&path);
        if survives_only_in_state
            && !FROM_THE_PROVIDER.contains(&name.as_str())
            && module.lookup(resource, &path).is_empty()
        {
            paths.insert(path);
        }
    }
    paths.first()?;
    let action = Action::Decide(Decision::SetValues);
    Some(candidate.propose(
        RuleOrCheck::Check(Check::UNDECLARED_VALUE),
        Vec::from_iter(paths),
        Cause::Undeclared,
        action,
    ))
}
