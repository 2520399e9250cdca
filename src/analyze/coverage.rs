//! Accounts for all that was not seen: units without code, calls that lead out of sight, and the like.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::facts::{Cause, Gap, GapCause, Judgement, NoteKind, Observations};
use super::focus::Focus;
use super::placement::Placement;
use super::question::Task;
use crate::config::terraform::Declaration;
use crate::config::terragrunt::{GeneratedFile, ModuleSource, NoCode};
use crate::language::eval::Unresolved;
use crate::language::secrets::redact;
use crate::project::{
    Call, CallTarget, FolderId, FolderKind, Graph, LeftOut, Member, MissingCode, NoUnit, Relation, UnitNode,
};
use crate::system::problem::{Problem, nearest};

pub(super) fn account(focus: &Focus, observations: &mut Observations) {
    let mut unchecked = BTreeSet::new();
    for id in focus.graph.ids().filter(|&id| focus.is_judged(id) || focus.unit_reading(id).is_some()) {
        focus.graph[id].calls.iter().for_each(|call| account_for_call(focus, id, call, &mut unchecked, observations));
    }
    observations.tally.local_modules_not_checked = unchecked.len();
    observations.unchecked_modules = unchecked.into_iter().map(|id| focus.graph[id].directory.clone()).collect();
    if focus.placement.is_none() {
        account_for_strays(focus, observations);
        note_modules_left_alone(focus, observations);
        account_for_paths(focus.graph, observations);
    }
    if let Some(placement) = &focus.placement
        && focus.question.plans.is_some_and(|plans| plans.is_folder)
    {
        account_for_missing_plans(focus, placement, observations);
    }
    if matches!(focus.question.task, Task::Rules) {
        note_unknown_types(focus, observations);
    }
}

fn account_for_paths(graph: &Graph, observations: &mut Observations) {
    for (path, why) in &graph.left_out_paths {
        match why {
            LeftOut::Excluded => observations.leave_alone(NoteKind::ExcludedPath(path.clone())),
            _ => observations.gaps.push(Gap { file: path.clone(), source: None, cause: GapCause::LeftOutPath(*why) }),
        }
    }
    for (link, target) in &graph.linked_folders {
        // The modules that are called through a link are accounted for as such.
        let used = graph.ids().flat_map(|id| graph.children(id).chain(graph[id].base.map(|base| base.folder)));
        let mut inside = used.filter(|&id| graph[id].directory.starts_with(target));
        if inside.next().is_none() {
            let cause = GapCause::LinkedFolder(target.clone());
            observations.gaps.push(Gap { file: link.clone(), source: None, cause });
        }
    }
}

/// What can only be said once the folders have been judged.
pub(super) fn conclude(focus: &Focus, judgements: &[Judgement], observations: &mut Observations) {
    let graph = focus.graph;
    let is_stale =
        |judgement: &&Judgement| judgement.proposals.iter().any(|proposal| matches!(proposal.cause, Cause::Stale(_)));
    let stale: HashSet<_> = judgements.iter().filter(is_stale).map(|judgement| judgement.folder).collect();
    for node in focus.units.iter().map(|unit| &graph.units[unit.0]) {
        observations.tally.units += 1;
        if node.unit.is_exempt() {
            observations.tally.skipped_by_comment += 1;
            observations.tally.units_not_read += usize::from(node.missing_code.is_some());
            let mut ours = node.unit.generated_files().iter().filter_map(GeneratedFile::ours);
            if node.label.as_ref().is_some_and(|label| ours.any(|file| !file.is_for(label))) {
                observations.note(None, NoteKind::SkippedStaleOverride(node.unit.path.clone()));
            }
            continue;
        }
        account_for_layers(focus, node, observations);
        let Some(missing) = &node.missing_code else { continue };
        observations.tally.units_not_read += 1;
        let is_said = node.folders.iter().any(|id| stale.contains(id)) || *missing == MissingCode::NotLookedFor;
        match missing {
            MissingCode::UnknownSource(Unresolved::Broken(problem)) | MissingCode::Broken(problem)
                if is_users(focus, problem) =>
            {
                observations.fail(problem)
            }
            _ if is_said || overrides_suffice(focus, node) => {}
            _ => {
                count_need(missing, node.source.as_ref(), observations);
                observations.gaps.push(gap_of(node, GapCause::MissingCode(missing.clone())));
            }
        }
    }
    // A unit outside the PATHs may be all that reads a file inside them.
    let obscure = graph
        .ids()
        .filter(|&id| graph[id].has_unknown_files && focus.is_judged(id) && focus.unit_reading(id).is_none());
    obscure.filter_map(|id| graph.unit_of(id)).for_each(|node| account_for_layers(focus, node, observations));

    if observations.tally.changes_not_judged > 0 {
        let are_imports = observations.planned.iter().all(|change| change.is_imported);
        observations.note(None, if are_imports { NoteKind::DiffersFromImport } else { NoteKind::MayBeLasting });
    }
    if let Task::Add(edit) | Task::Remove(edit) = focus.question.task
        && observations.tally.matched > 0
    {
        edit.resources
            .iter()
            .filter_map(|pattern| pattern.instance.as_ref())
            .for_each(|address| observations.note(None, NoteKind::EveryInstance(address.clone())));
    }
    let is_all_seen = observations.faults.is_empty() && observations.gaps.is_empty();
    if matches!(focus.question.task, Task::Add(_) | Task::Remove(_)) && observations.tally.matched == 0 && is_all_seen {
        observations.note(None, NoteKind::NothingMatched);
    }
}

fn count_need(missing: &MissingCode, source: Option<&ModuleSource>, observations: &mut Observations) {
    let needs = &mut observations.needs;
    let count = match (missing, source) {
        (MissingCode::UnknownSource(Unresolved::NeedsEnv(name)), _) => {
            needs.variables.entry(name.to_string()).or_default()
        }
        (
            MissingCode::Remote(NoCode::Absent | NoCode::Unpinned | NoCode::ChangedCache(_) | NoCode::Fetch(_)),
            Some(ModuleSource::Remote(remote)),
        ) => &mut needs.sources.entry(remote.repository()).or_insert_with(|| (remote.mappable(), 0)).1,
        _ => return,
    };
    *count += 1;
}

fn gap_of(node: &UnitNode, cause: GapCause) -> Gap {
    Gap { file: node.unit.path.clone(), source: node.source.as_ref().and(node.label.clone()), cause }
}

/// Whether the broken file is inside the PATHs, and so an error.
fn is_users(focus: &Focus, problem: &Problem) -> bool {
    problem.file.as_ref().is_some_and(|file| focus.question.scope.contains(file) && !focus.graph.is_in_cache(file))
}

fn account_for_layers(focus: &Focus, node: &UnitNode, observations: &mut Observations) {
    // Once for each block, however many units include it.
    let gap = |position: usize, cause: fn(String) -> GapCause| {
        let block = &node.unit.generated_files()[position].block;
        let cause = cause(block.name.clone());
        if block.is_inherited { Gap { file: block.file.clone(), source: None, cause } } else { gap_of(node, cause) }
    };
    observations.gaps.extend(node.unknown_overrides.iter().map(|&position| gap(position, GapCause::Obscuring)));
    observations.gaps.extend(node.unread.iter().map(|&position| gap(position, GapCause::UnreadGenerated)));
    match &node.unknown {
        // The source usually fails for the same reason, and that is said.
        _ if matches!(node.missing_code, Some(MissingCode::UnknownSource(_))) => {}
        Some((_, Unresolved::Broken(problem))) if is_users(focus, problem) => observations.fail(problem),
        Some((part, stop)) => {
            count_need(&MissingCode::UnknownSource(stop.clone()), None, observations);
            observations.gaps.push(gap_of(node, GapCause::Unknown(*part, stop.clone())));
        }
        None => {}
    }
}

/// Whether the unit's overrides say all that the task needs, so that the code is not missed.
fn overrides_suffice(focus: &Focus, node: &UnitNode) -> bool {
    let (Some(source), Some(label)) = (&node.source, &node.label) else { return false };
    let ours: Vec<_> = node.folders.iter().filter_map(|&id| focus.graph[id].ours()).map(|ours| &ours.file).collect();
    let is_current = matches!(source, ModuleSource::Remote(remote) if remote.is_pinned())
        && node.missing_code != Some(MissingCode::Remote(NoCode::Unpinned))
        && !ours.is_empty()
        && ours.iter().all(|file| file.is_for(label) && !file.is_for_branch(label));
    match focus.question.task {
        Task::Remove(edit) => !edit.is_forced,
        Task::Add(edit) => {
            // A first list would have to repeat the module's, which only its code shows.
            let suffices = |declaration: &Declaration| declaration.has_list() || edit.paths.is_empty();
            let is_listed = |address| ours.iter().any(|file| file.declaration(&address).is_some_and(suffices));
            is_current
                && edit.tags.is_empty()
                && edit.resources.iter().all(|pattern| pattern.exact_address().is_some_and(is_listed))
        }
        Task::Init(_) => false,
        Task::Rules | Task::Audit => is_current && focus.question.plans.is_none(),
    }
}

fn account_for_call(
    focus: &Focus,
    id: FolderId,
    call: &Call,
    unchecked: &mut BTreeSet<FolderId>,
    observations: &mut Observations,
) {
    let (graph, question, folder) = (focus.graph, focus.question, &focus.graph[id]);
    let member = &folder.members[call.member];
    // A base that stands in for the folder accounts for the same calls.
    if graph.stand_in(id).is_some() && call.folder().is_none() || !focus.file(id, member).is_reported {
        return;
    }
    let cause = match &call.target {
        CallTarget::Folder(called) if graph.is_called_remotely(*called) => return,
        CallTarget::Folder(called) => {
            let called = graph.stand_in(*called).unwrap_or(*called);
            let user_files = || graph[called].members.iter().filter_map(Member::user_file);
            let left_out =
                |why| user_files().next().is_some() && user_files().all(|each| each.listed().left_out == Some(why));
            if !graph[called].has_resources() && graph[called].calls.is_empty() || question.plans.is_some() {
                return;
            }
            if !left_out(LeftOut::Ignored) && !left_out(LeftOut::Cached) {
                unchecked.extend((!focus.is_judged(called) || left_out(LeftOut::Excluded)).then_some(called));
                return;
            }
            GapCause::IgnoredModule
        }
        CallTarget::Missing => GapCause::MissingModule,
        CallTarget::NotCopied => {
            GapCause::NotCopied(folder.paths.first().cloned().unwrap_or_default().child(&call.name))
        }
        CallTarget::BrokenCopy(problem) => GapCause::BrokenCopy(problem.clone()),
        // A plan says by itself which of its changes are out of reach.
        CallTarget::Remote | CallTarget::NoCode(_) if question.plans.is_some() => return,
        CallTarget::NoCode(missing) => GapCause::CalledCode(missing.clone()),
        CallTarget::Remote if focus.is_only_named(id) => return,
        CallTarget::Remote if focus.unit_reading(id).is_some() => {
            observations.tally.remote_module_calls += 1;
            GapCause::RemoteCall
        }
        CallTarget::Remote if !question.looks_into_installed || folder.kind != FolderKind::Plain => {
            observations.tally.remote_module_calls += 1;
            return;
        }
        CallTarget::Remote
            if folder.is_installed_above
                || folder.installed.contains_key(&[call.name.as_str()].into_iter().collect()) =>
        {
            return;
        }
        CallTarget::Remote => GapCause::NotInstalled,
    };
    let file = member.reported_at.as_ref().map_or(&member.file.path, |reported_at| &reported_at.path).clone();
    observations.gaps.push(Gap { file, source: call.source.as_deref().map(redact), cause });
}

fn account_for_missing_plans(focus: &Focus, placement: &Placement, observations: &mut Observations) {
    let graph = focus.graph;
    let units = graph.units.iter().filter(|node| focus.wants_unit(node) && !node.unit.is_exempt());
    let roots = graph.plain.values().filter(|&&id| focus.has_wanted_file(id) && focus.question.uses.is_root(id));
    for directory in units.map(|node| node.unit.directory()).chain(roots.map(|&id| graph[id].directory.as_path())) {
        if !placement.directories.contains(directory) {
            observations.gaps.push(Gap { file: directory.to_owned(), source: None, cause: GapCause::NoPlan });
        }
    }
}

fn account_for_strays(focus: &Focus, observations: &mut Observations) {
    let wanted: HashSet<_> =
        focus.units.iter().map(|unit| focus.graph.units[unit.0].unit.directory().as_os_str()).collect();
    for (user_file, stray) in
        focus.graph.files_without_unit.iter().filter(|(user_file, _)| focus.unwanted(user_file.listed()).is_none())
    {
        let file = user_file.listed().path.clone();
        let cause = match stray {
            NoUnit::Stack(MissingCode::Broken(problem), _) if is_users(focus, problem) => {
                observations.fail(problem);
                continue;
            }
            NoUnit::Stack(missing, source) => {
                count_need(missing, source.as_ref(), observations);
                let source = source.as_ref().map(|source| source.label(file.parent().unwrap_or(&file)));
                observations.gaps.push(Gap { file, source, cause: GapCause::Template(missing.clone()) });
                continue;
            }
            NoUnit::JsonUnit => GapCause::JsonUnit,
            NoUnit::Included { has_source: true, seems_to_run: true, .. } => GapCause::Included,
            NoUnit::Included { has_source, includers, .. } => {
                if *has_source && !includers.iter().any(|includer| wanted.contains(includer.as_os_str())) {
                    observations.leave_alone(NoteKind::OnlyIncluded(file));
                }
                observations.tally.files += 1;
                continue;
            }
        };
        observations.gaps.push(Gap { file, source: None, cause });
    }
}

fn note_modules_left_alone(focus: &Focus, observations: &mut Observations) {
    let graph = focus.graph;
    let bases =
        |relation| graph.folders.iter().filter_map(|folder| folder.base).filter(move |base| base.relation == relation);
    let amended: HashSet<_> = bases(Relation::Amended).map(|base| base.folder).collect();
    let overridden: BTreeSet<_> = bases(Relation::Overridden).map(|base| base.folder).collect();
    for id in
        overridden.into_iter().filter(|&id| !graph[id].is_live && !amended.contains(&id) && focus.has_wanted_file(id))
    {
        observations.leave_alone(NoteKind::OnlyOverridden(graph[id].directory.clone()));
    }
}

/// A misspelt type in a rule of the user's would match nothing, and nobody would notice.
fn note_unknown_types(focus: &Focus, observations: &mut Observations) {
    let users = || focus.question.rulebook.rules.iter().filter(|rule| !rule.is_built_in);
    if users().next().is_none() {
        return;
    }
    let declared =
        focus.graph.folders.iter().flat_map(|folder| &folder.members).flat_map(|member| &member.file.resources);
    let in_project: HashSet<_> = declared.map(|declaration| declaration.address.resource_type()).collect();
    for rule in users() {
        for pattern in rule.types().filter(|pattern| !in_project.iter().any(|known| pattern.matches(known))) {
            let known = || focus.question.schemas.types().chain(in_project.iter().copied());
            if known().any(|known| pattern.matches(known)) {
                continue;
            }
            let (name, prefix) = (pattern.as_str(), pattern.as_str().split_inclusive('_').next().unwrap_or_default());
            let nearest = nearest(name, known().collect::<BTreeSet<_>>()).map(str::to_owned);
            // A type of a provider that nothing here knows may well exist.
            if nearest.is_some() || focus.question.schemas.types().any(|known| known.starts_with(prefix)) {
                observations.note(
                    None,
                    NoteKind::UnknownType { rule: rule.id.clone(), resource_type: name.to_owned(), nearest },
                );
            }
        }
    }
}
