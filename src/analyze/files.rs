//! What there is to say about the user's files themselves: how many they are, which are broken, and
//! whether their skip comments work.

use std::path::Path;

use foldhash::HashSet;

use super::facts::{Fault, FaultKind, Gap, GapCause, NoteKind, Observations, Place};
use super::focus::Focus;
use super::question::Task;
use crate::config::terraform::ConfigFile;
use crate::config::terraform::skip::{self, Skip};
use crate::language::wildcard::Wildcard;
use crate::project::{FolderId, FolderKind};
use crate::rules::{Check, RuleSet, UnknownRule};
use crate::system::text::Text;

pub(super) fn inspect(focus: &Focus, observations: &mut Observations) {
    let graph = focus.graph;
    graph.problems.iter().for_each(|problem| observations.fail(problem));
    if focus.placement.is_none() {
        let is_inside = |path: &Path| focus.question.scope.contains(path);
        for settings in graph.settings.iter().filter(|settings| settings.path.as_deref().is_some_and(is_inside)) {
            focus.rules(settings, observations);
        }
    }
    let mut is_inspected = vec![false; graph.folders.len()];
    for id in graph.ids() {
        let folder = &graph[id];
        is_inspected[id.0] |= focus.is_judged(id) || focus.placement.is_none() && focus.has_wanted_file(id);
        // Under a plan, these are the only directories of a unit that the run is about.
        if focus.is_judged(id) || focus.unit_reading(id).is_some() {
            let used = folder.overlay.into_iter().chain(folder.base.map(|base| base.folder));
            used.filter(|&used| focus.has_wanted_file(used)).for_each(|used| is_inspected[used.0] = true);
        }
    }
    for id in graph.ids().filter(|&id| is_inspected[id.0]) {
        report_broken(focus, id, observations);
        if graph[id].kind == FolderKind::Plain {
            inspect_directory(focus, id, observations);
        }
    }
    // The units of a stack share their template.
    let mut seen = HashSet::default();
    for node in
        focus.units.iter().map(|unit| &graph.units[unit.0]).filter(|node| seen.insert(node.unit.path.as_os_str()))
    {
        observations.tally.files += 1;
        if let Some(rules) = focus.rules(&graph[node.folders[0]].settings, observations)
            && node.stack_use.as_ref().is_none_or(|used| used.remote_template.is_none())
        {
            check_skips(&node.unit.path, &node.unit.document.text, &node.unit.skips, rules, observations);
        }
    }
    let stacks =
        focus.units.iter().filter_map(|unit| graph.units[unit.0].stack_use.as_ref()).map(|used| used.stack.listed());
    observations.tally.files +=
        stacks.filter(|stack| focus.unwanted(stack).is_none() && seen.insert(stack.path.as_os_str())).count();
}

/// A broken file is an error inside the PATHs. Outside them, it is only something that was not seen.
fn report_broken(focus: &Focus, id: FolderId, observations: &mut Observations) {
    let folder = &focus.graph[id];
    for broken in &folder.broken {
        if focus.is_in_view(id, &broken.user_file) {
            observations.fail(&broken.problem);
        } else {
            let cause = GapCause::BrokenFile(Box::new(broken.problem.clone()));
            observations.gaps.push(Gap { file: broken.user_file.path.clone(), source: None, cause });
        }
    }
    if let Some(lock) = &folder.lock
        && let Err(problem) = &lock.content
        && folder.has_resources()
        && focus.question.scope.contains(&lock.path)
    {
        observations.fail(problem);
    }
}

fn inspect_directory(focus: &Focus, id: FolderId, observations: &mut Observations) {
    let Some(rules) = focus.rules(focus.settings(id), observations) else { return };
    for member in &focus.graph[id].members {
        let file = &member.file;
        if member.user_file().is_none_or(|user_file| focus.unwanted_in(id, user_file.listed()).is_some()) {
            continue;
        }
        if file.is_generated {
            observations.tally.generated_files += 1;
            continue;
        }
        observations.tally.files += 1;
        check_skips(&file.path, &file.document.text, &file.skips, rules, observations);
        note_stray_skips(file, observations);
        note_imports(focus, file, observations);
    }
}

/// A misspelt id would quietly fail to keep a rule away.
fn check_skips(path: &Path, text: &Text, skips: &[Skip], rules: &RuleSet, observations: &mut Observations) {
    for skip in skips {
        for id in skip.ids.iter().filter(|id| *id != skip::ALL) {
            let kind = if id.is_empty() || id.contains(['*', ' ']) {
                Some(FaultKind::MalformedSkip)
            } else {
                UnknownRule::check(&Wildcard::new(id), rules.all()).err().map(FaultKind::UnknownSkip)
            };
            observations
                .faults
                .extend(kind.map(|kind| Fault { place: Some(Place::new(path, text, &skip.span)), kind }));
        }
    }
}

fn note_stray_skips(file: &ConfigFile, observations: &mut Observations) {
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
        observations.note(Some(Place::new(&file.path, &file.document.text, &skip.span)), NoteKind::StraySkip);
    }
}

fn note_imports(focus: &Focus, file: &ConfigFile, observations: &mut Observations) {
    for (block, target) in file.imports() {
        observations.signs.has_imports = true;
        let is_scale_set = |resource_type: &str| {
            resource_type.starts_with("azurerm_") && resource_type.ends_with("_virtual_machine_scale_set")
        };
        if matches!(focus.question.task, Task::Rules | Task::Audit)
            && target.resource.is_some_and(|resource| is_scale_set(resource.resource_type()))
        {
            observations
                .note(Some(Place::new(&file.path, &file.document.text, &block.header())), NoteKind::ScaleSetImport);
        }
    }
}
