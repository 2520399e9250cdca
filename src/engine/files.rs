//! What there is to say about the user's files themselves: how many they are, which are broken, and
//! whether their skip comments work.

use std::path::Path;

use foldhash::HashSet;
use miette::Diagnostic;
use thiserror::Error;

use super::analysis::Analysis;
use super::log::{Fault, FaultKind, Gap, GapCause, Log, NoteKind};
use super::place::Place;
use crate::config::terraform::ConfigFile;
use crate::config::terraform::skip::{self, Skip};
use crate::language::wildcard::Wildcard;
use crate::project::{FolderId, FolderKind, UnitNode};
use crate::rules::{Check, RuleSet, UnknownRule};
use crate::system::problem::Problem;
use crate::system::text::Text;

#[derive(Debug, Error, Diagnostic)]
#[error("is not a file that tfsteady reads")]
#[diagnostic(help(
    "It reads *.tf, *.tofu, their JSON forms and terragrunt.hcl. For a shared Terragrunt file, name the units that include it."
))]
struct NotConfiguration;

pub fn inspect(analysis: &Analysis, log: &mut Log) {
    let graph = analysis.graph;
    graph.problems.iter().for_each(|problem| log.fail(problem));

    if analysis.placement.is_none() {
        let is_inside = |path: &Path| analysis.focus.scope.contains(path);
        for settings in graph.settings.iter().filter(|settings| settings.path.as_deref().is_some_and(is_inside)) {
            analysis.rules(settings, log);
        }
    }
    for &id in analysis.inspected() {
        report_broken(analysis, id, log);
        if graph[id].kind == FolderKind::Plain {
            inspect_directory(analysis, id, log);
        }
    }
    // The units of a stack share their template.
    let mut seen = HashSet::default();
    for node in analysis
        .focus
        .units
        .iter()
        .map(|unit| &graph.units[unit.0])
        .filter(|node| seen.insert(node.unit.path.as_os_str()))
    {
        log.tally.files += 1;
        if let Some(rules) = analysis.rules(&graph[node.folders[0]].settings, log)
            && node.stack_use.as_ref().is_none_or(|used| used.remote_template.is_none())
        {
            check_skips(&node.unit.path, &node.unit.document.text, &node.unit.skips, rules, log);
        }
    }
    let stacks = analysis
        .focus
        .units
        .iter()
        .filter_map(|unit| graph.units[unit.0].stack_use.as_ref())
        .map(|used| used.stack.listed());
    log.tally.files +=
        stacks.filter(|stack| analysis.focus.covers(stack) && seen.insert(stack.path.as_os_str())).count();
}

/// A file that units include may be named beside other PATHs, so that it can be written. Alone, it has nothing to check.
pub fn check_other_files(analysis: &Analysis, log: &mut Log) {
    let scope = analysis.focus.scope;
    let has_more = !scope.directories.is_empty() || scope.other_files().count() < scope.files.len();
    for file in scope.other_files() {
        let includes_it = |node: &UnitNode| {
            node.unit.generate_block_files.contains(file) || node.unit.parents.iter().any(|(path, _)| path == file)
        };
        if !has_more || !analysis.graph.units.iter().any(includes_it) {
            log.fail(&Problem::in_file(file, NotConfiguration));
        }
    }
}

/// A broken file is an error inside the PATHs. Outside them, it is only something that was not seen.
fn report_broken(analysis: &Analysis, id: FolderId, log: &mut Log) {
    let folder = &analysis.graph[id];
    for broken in &folder.broken {
        if analysis.focus.is_in_view(id, &broken.user_file) {
            log.fail(&broken.problem);
        } else {
            let cause = GapCause::BrokenFile(Box::new(broken.problem.clone()));
            log.gaps.push(Gap { file: broken.user_file.path.clone(), source: None, cause });
        }
    }
    if let Some(lock) = &folder.lock
        && let Err(problem) = &lock.content
        && folder.has_resources()
        && analysis.focus.scope.contains(&lock.path)
    {
        log.fail(problem);
    }
}

fn inspect_directory(analysis: &Analysis, id: FolderId, log: &mut Log) {
    let Some(rules) = analysis.rules(analysis.focus.settings(id), log) else { return };
    for file in analysis.files_in(id) {
        if file.is_generated {
            log.tally.generated_files += 1;
            continue;
        }
        log.tally.files += 1;
        check_skips(&file.path, &file.document.text, &file.skips, rules, log);
        note_stray_skips(file, log);
    }
}

/// A misspelt id would quietly fail to keep a rule away.
fn check_skips(path: &Path, text: &Text, skips: &[Skip], rules: &RuleSet, log: &mut Log) {
    for skip in skips {
        for id in skip.ids.iter().filter(|id| *id != skip::ALL) {
            let kind = if id.is_empty() || id.contains(['*', ' ']) {
                Some(FaultKind::MalformedSkip)
            } else {
                UnknownRule::check(&Wildcard::new(id), rules.all()).err().map(FaultKind::UnknownSkip)
            };
            log.faults.extend(kind.map(|kind| Fault { place: Some(Place::new(path, text, &skip.span)), kind }));
        }
    }
}

fn note_stray_skips(file: &ConfigFile, log: &mut Log) {
    if file.skips.is_empty() {
        return;
    }
    let attached: HashSet<_> =
        file.resources.iter().flat_map(|resource| &resource.skips).map(|skip| skip.span.start).collect();
    for skip in file
        .skips
        .iter()
        .filter(|skip| !attached.contains(&skip.span.start) && skip.ids != [Check::LIFECYCLE_ON_MODULE_CALL.id])
    {
        log.note(Some(Place::new(&file.path, &file.document.text, &skip.span)), NoteKind::StraySkip);
    }
}
