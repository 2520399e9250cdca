//! Accounts for all that was not seen: units without code, calls that lead out of sight, and the like.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::analysis::Analysis;
use super::cause::Cause;
use super::log::{Gap, GapCause, Log, NoteKind};
use super::placement::Placement;
use super::proposal::Proposals;
use crate::config::overrides::OverrideFile;
use crate::config::terragrunt::{GeneratedFile, ModuleSource, NoCode};
use crate::language::eval::Unresolved;
use crate::language::secrets::redact;
use crate::project::{
    Call, CallTarget, FolderId, FolderKind, Graph, LeftOut, Member, MissingCode, NoUnit, Relation, UnitNode,
};
use crate::system::problem::Problem;

pub fn account(analysis: &Analysis, log: &mut Log) {
    let mut unchecked = BTreeSet::new();
    for id in
        analysis.graph.ids().filter(|&id| analysis.focus.is_judged(id) || analysis.focus.unit_reading(id).is_some())
    {
        analysis.graph[id].calls.iter().for_each(|call| account_for_call(analysis, id, call, &mut unchecked, log));
    }
    log.tally.local_modules_not_checked = unchecked.len();
    log.unchecked_modules = unchecked.into_iter().map(|id| analysis.graph[id].directory.clone()).collect();
    if analysis.placement.is_none() {
        account_for_strays(analysis, log);
        note_modules_left_alone(analysis, log);
        account_for_paths(analysis.graph, log);
    }
    if let Some(placement) = &analysis.placement
        && analysis.run.has_folder_of_plans()
    {
        account_for_missing_plans(analysis, placement, log);
    }
}

fn account_for_paths(graph: &Graph, log: &mut Log) {
    for (path, why) in &graph.left_out_paths {
        match why {
            LeftOut::Excluded => log.leave_alone(NoteKind::ExcludedPath(path.clone())),
            _ => log.gaps.push(Gap { file: path.clone(), source: None, cause: GapCause::LeftOutPath(*why) }),
        }
    }
    for (link, target) in &graph.linked_folders {
        // The modules that are called through a link are accounted for as such.
        let users = graph.ids().filter(|&id| !graph[id].is_passed_over());
        let used = users.flat_map(|id| graph.used_by(id));
        let mut inside = used.filter(|&id| graph[id].directory.starts_with(target));
        if inside.next().is_none() {
            let cause = GapCause::LinkedFolder(target.clone());
            log.gaps.push(Gap { file: link.clone(), source: None, cause });
        }
    }
}

/// A hidden stack's units are judged with their template, but only so that they can object.
fn visible_units<'a>(analysis: &Analysis<'a>) -> impl Iterator<Item = &'a UnitNode> {
    let graph = analysis.graph;
    let units = analysis.focus.units.iter().map(|unit| &graph.units[unit.0]);
    units.filter(|node| !graph[node.folders[0]].is_passed_over())
}

/// What can only be said once the folders have been judged.
pub fn conclude(
    analysis: &Analysis,
    proposals: &Proposals,
    can_work_from: impl Fn(&[&OverrideFile], bool) -> bool,
    log: &mut Log,
) {
    let graph = analysis.graph;
    let stale = proposals.all.iter().filter(|proposal| matches!(proposal.cause, Cause::Stale(_)));
    let stale: HashSet<_> = stale.map(|proposal| proposal.folder).collect();
    for node in visible_units(analysis) {
        log.tally.units += 1;
        if node.unit.is_exempt() {
            log.tally.skipped_by_comment += 1;
            log.tally.units_not_read += usize::from(node.missing_code.is_some());
            let mut ours = node.unit.generated_files().iter().filter_map(GeneratedFile::ours);
            if node.label.as_ref().is_some_and(|label| ours.any(|file| !file.is_for(label))) {
                log.note(None, NoteKind::SkippedStaleOverride(node.unit.path.clone()));
            }
            continue;
        }
        account_for_layers(analysis, node, log);
        let Some(missing) = &node.missing_code else { continue };
        log.tally.units_not_read += 1;
        let is_said = node.folders.iter().any(|id| stale.contains(id)) || *missing == MissingCode::NotLookedFor;
        match missing {
            MissingCode::UnknownSource(Unresolved::Broken(problem)) | MissingCode::Broken(problem)
                if is_users(analysis, problem) =>
            {
                log.fail(problem)
            }
            _ if is_said || overrides_suffice(analysis, node, &can_work_from) => {}
            _ => {
                count_need(missing, node.source.as_ref(), log);
                log.gaps.push(gap_of(node, GapCause::MissingCode(missing.clone())));
            }
        }
    }
    // A unit outside the PATHs may be all that reads a file inside them.
    let obscure = graph.ids().filter(|&id| {
        graph[id].has_unknown_files && analysis.focus.is_judged(id) && analysis.focus.unit_reading(id).is_none()
    });
    obscure.filter_map(|id| graph.unit_of(id)).for_each(|node| account_for_layers(analysis, node, log));

    analysis.uses.broken_files().into_iter().for_each(|file| log.note(None, NoteKind::BrokenValues(file)));
    for id in analysis.uses.past_the_limit() {
        log.note(None, NoteKind::TooManyCases(graph[id].directory.clone()));
    }
}

fn count_need(missing: &MissingCode, source: Option<&ModuleSource>, log: &mut Log) {
    let needs = &mut log.needs;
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
fn is_users(analysis: &Analysis, problem: &Problem) -> bool {
    problem.file.as_ref().is_some_and(|file| analysis.focus.scope.contains(file) && !analysis.graph.is_in_cache(file))
}

fn account_for_layers(analysis: &Analysis, node: &UnitNode, log: &mut Log) {
    // Once for each block, however many units include it.
    let gap = |position: usize, cause: fn(String) -> GapCause| {
        let block = &node.unit.generated_files()[position].block;
        let cause = cause(block.name.clone());
        if block.is_inherited { Gap { file: block.file.clone(), source: None, cause } } else { gap_of(node, cause) }
    };
    log.gaps.extend(node.unknown_overrides.iter().map(|&position| gap(position, GapCause::Obscuring)));
    log.gaps.extend(node.unread.iter().map(|&position| gap(position, GapCause::UnreadGenerated)));
    match &node.unknown {
        // The source usually fails for the same reason, and that is said.
        _ if matches!(node.missing_code, Some(MissingCode::UnknownSource(_))) => {}
        Some((_, Unresolved::Broken(problem))) if is_users(analysis, problem) => log.fail(problem),
        Some((part, stop)) => {
            count_need(&MissingCode::UnknownSource(stop.clone()), None, log);
            log.gaps.push(gap_of(node, GapCause::Unknown(*part, stop.clone())));
        }
        None => {}
    }
}

/// Whether the unit's overrides say all that the command needs, so that the code is not missed.
fn overrides_suffice(
    analysis: &Analysis,
    node: &UnitNode,
    can_work_from: impl Fn(&[&OverrideFile], bool) -> bool,
) -> bool {
    let (Some(source), Some(label)) = (&node.source, &node.label) else { return false };
    let ours: Vec<_> = node.folders.iter().filter_map(|&id| analysis.graph[id].ours()).map(|ours| &ours.file).collect();
    let is_current = matches!(source, ModuleSource::Remote(remote) if remote.is_pinned())
        && node.missing_code != Some(MissingCode::Remote(NoCode::Unpinned))
        && !ours.is_empty()
        && ours.iter().all(|file| file.is_for(label) && !file.is_for_branch(label));
    // A plan is about resources that only the code can place.
    can_work_from(&ours, is_current && analysis.run.plans.is_none())
}

fn account_for_call(analysis: &Analysis, id: FolderId, call: &Call, unchecked: &mut BTreeSet<FolderId>, log: &mut Log) {
    let (graph, run, folder) = (analysis.graph, analysis.run, &analysis.graph[id]);
    let member = &folder.members[call.member];
    // A base that stands in for the folder accounts for the same calls.
    if graph.stand_in(id).is_some() && call.folder().is_none() || !analysis.focus.reports(id, member) {
        return;
    }
    let cause = match &call.target {
        CallTarget::Folder(called) if graph.is_called_remotely(*called) => return,
        CallTarget::Folder(called) => {
            let called = graph.stand_in(*called).unwrap_or(*called);
            let user_files = || graph[called].members.iter().filter_map(Member::user_file);
            let left_out =
                |why| user_files().next().is_some() && user_files().all(|each| each.listed().left_out == Some(why));
            if !graph[called].has_resources() && graph[called].calls.is_empty() || run.plans.is_some() {
                return;
            }
            if !left_out(LeftOut::Ignored) && !left_out(LeftOut::Cached) {
                unchecked.extend((!analysis.focus.is_judged(called) || left_out(LeftOut::Excluded)).then_some(called));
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
        CallTarget::Remote | CallTarget::NoCode(_) if run.plans.is_some() => return,
        CallTarget::NoCode(missing) => GapCause::CalledCode(missing.clone()),
        CallTarget::Remote if analysis.focus.is_only_named(id) => return,
        CallTarget::Remote if analysis.focus.unit_reading(id).is_some() => {
            log.tally.remote_module_calls += 1;
            GapCause::RemoteCall
        }
        CallTarget::Remote if !run.options.overrides_installed || folder.kind != FolderKind::Plain => {
            log.tally.remote_module_calls += 1;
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
    log.gaps.push(Gap { file, source: call.source.as_deref().map(redact), cause });
}

fn account_for_missing_plans(analysis: &Analysis, placement: &Placement, log: &mut Log) {
    let graph = analysis.graph;
    let units = graph.units.iter().filter(|node| analysis.focus.wants_unit(node) && !node.unit.is_exempt());
    let roots = graph.plain.values().filter(|&&id| analysis.focus.has_wanted_file(id) && analysis.uses.is_root(id));
    for directory in units.map(|node| node.unit.directory()).chain(roots.map(|&id| graph[id].directory.as_path())) {
        if !placement.directories.contains(directory) {
            log.gaps.push(Gap { file: directory.to_owned(), source: None, cause: GapCause::NoPlan });
        }
    }
}

fn account_for_strays(analysis: &Analysis, log: &mut Log) {
    let wanted: HashSet<_> =
        analysis.focus.units.iter().map(|unit| analysis.graph.units[unit.0].unit.directory().as_os_str()).collect();
    for (user_file, stray) in
        analysis.graph.files_without_unit.iter().filter(|(user_file, _)| analysis.focus.covers(user_file.listed()))
    {
        let file = user_file.listed().path.clone();
        let cause = match stray {
            NoUnit::Stack(MissingCode::Broken(problem), _) if is_users(analysis, problem) => {
                log.fail(problem);
                continue;
            }
            NoUnit::Stack(missing, source) => {
                count_need(missing, source.as_ref(), log);
                let source = source.as_ref().map(|source| source.label(file.parent().unwrap_or(&file)));
                log.gaps.push(Gap { file, source, cause: GapCause::Template(missing.clone()) });
                continue;
            }
            NoUnit::JsonUnit => GapCause::JsonUnit,
            NoUnit::Included { has_source: true, seems_to_run: true, .. } => GapCause::Included,
            NoUnit::Included { has_source, includers, .. } => {
                if *has_source && !includers.iter().any(|includer| wanted.contains(includer.as_os_str())) {
                    log.leave_alone(NoteKind::OnlyIncluded(file));
                }
                log.tally.files += 1;
                continue;
            }
        };
        log.gaps.push(Gap { file, source: None, cause });
    }
}

fn note_modules_left_alone(analysis: &Analysis, log: &mut Log) {
    let graph = analysis.graph;
    let bases =
        |relation| graph.folders.iter().filter_map(|folder| folder.base).filter(move |base| base.relation == relation);
    let amended: HashSet<_> = bases(Relation::Amended).map(|base| base.folder).collect();
    let overridden: BTreeSet<_> = bases(Relation::Overridden).map(|base| base.folder).collect();
    for id in overridden
        .into_iter()
        .filter(|&id| !graph[id].is_live && !amended.contains(&id) && analysis.focus.has_wanted_file(id))
    {
        log.leave_alone(NoteKind::OnlyOverridden(graph[id].directory.clone()));
    }
}
