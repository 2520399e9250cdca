//! A run: the six passes, each once. Each returns a value, and the next takes it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use miette::Diagnostic;
use path_clean::PathClean;
use thiserror::Error;

use crate::analyze::{Analysis, Cause, FaultKind, NoteKind, Observations, Question, Task, analyze};
use crate::config::schema::Schemas;
use crate::fix::{self, Batch, Finding, Routed, Routing, Sharing, Status};
use crate::plan::{Accept, Plans};
use crate::project::values::{DiskSources, Uses};
use crate::project::{Graph, Options, PathScope, discover, link};
use crate::rules::{self, Rule, RuleSelection, Rulebook, SavedRule};
use crate::system::disk::{FileChange, FileKind};
use crate::system::limits;
use crate::system::problem::Problem;
use crate::system::progress::Progress;

/// Beyond this many, threads only wait for the disk and for one another.
const MOST_THREADS: usize = 16;

#[derive(Debug, Default)]
pub struct Request {
    pub task: Task,
    pub mode: Mode,
    pub paths: Vec<PathBuf>,
    /// What the paths in messages are relative to.
    pub working_directory: PathBuf,
    pub options: Options,
    /// Whether each finding carries its own fix.
    pub wants_previews: bool,
    /// Whether to list each resource that a rule matched without being applied.
    pub wants_offers: bool,
    /// Whether a run that finds nothing is to end with the next step.
    pub wants_signs: bool,
    pub lints_calls: bool,
    /// For `settle`.
    pub plans_again: bool,
    pub choice: RuleSelection,
    pub schemas: Schemas,
    pub plans: Option<Plans>,
    pub accepted: Vec<Accept>,
    /// The configuration has not changed since it was applied.
    pub is_applied: bool,
    /// Whether units that need the same override get one block between them.
    pub shares: bool,
    /// For `add --save`.
    pub saved: Option<SavedRule>,
    pub invocation: Invocation,
}

/// The command line of a run, so that a report can suggest it again with one more flag. Each word is quoted for a shell.
#[derive(Debug, Default)]
pub struct Invocation {
    /// From `tfsteady` to the last flag that only this command takes, in the form that writes.
    pub start: Vec<String>,
    /// The flags that every command takes.
    pub common: Vec<String>,
    /// The PATH, and what follows it.
    pub end: Vec<String>,
    pub is_settle: bool,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Report,
    /// Works out the new texts, and hands them back.
    Diff,
    Write,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub observations: Observations,
    /// What was written, or with `--diff` what would be.
    pub changes: Vec<FileChange>,
    /// The rules that hold in the PATHs.
    pub rules: Vec<Arc<Rule>>,
}

#[derive(Debug, Error, Diagnostic)]
#[error("a plan goes with one PATH, which is a directory")]
#[diagnostic(help("Name the root module or the Terragrunt unit that the plan was made in."))]
struct NotOneRoot;

/// Runs `work` on threads whose stacks are large enough for any input.
pub fn on_workers<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
    // It fails only if an earlier run has built the pool.
    let _ = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(limits::STACK_BYTES).build_global();
    rayon::scope(|_| work())
}

pub fn run(request: &Request, progress: &Progress) -> Outcome {
    let mut problems = Vec::new();
    let mut scope = PathScope::new(&request.paths, &request.options.disk, &mut problems);
    if request.plans.is_some() {
        scope = PathScope {
            directories: scope.folders().into_iter().map(Path::to_owned).collect(),
            ..PathScope::default()
        };
        if problems.is_empty() && scope.directories.len() != 1 {
            problems.push(Problem::new(NotOneRoot));
        }
        if !problems.is_empty() {
            return Outcome::failed(&problems);
        }
    }
    on_workers(|| {
        // Meanwhile, one thread reads the built-in rules.
        let (mut discovery, _) = rayon::join(|| discover(&request.options, &scope, progress), rules::built_in);
        let mut graph = link(&discovery, &request.options, &scope, progress);
        let mut judged = judge(&graph, &request.options, &scope, request);
        let may_write = judged.as_ref().is_ok_and(|judged| judged.analysis.may_write() || request.shares);
        if may_write && discovery.widen(&request.options, &graph) {
            graph = link(&discovery, &request.options, &scope, progress);
            judged = judge(&graph, &request.options, &scope, request);
        }
        progress.finish();
        let mut outcome = finish(&graph, &scope, request, judged);
        problems.iter().for_each(|problem| outcome.observations.fail(problem));
        // The process may end before the rest is dropped, and these have folders to delete.
        graph.downloads.clear();
        // The report need not wait for thousands of files to be freed.
        rayon::spawn(move || drop((discovery, graph)));
        outcome
    })
}

/// The passes that follow the linking, for a caller that keeps its graph. `options` are those that it was read with.
pub fn run_on(graph: &Graph, options: &Options, scope: &PathScope, request: &Request) -> Outcome {
    finish(graph, scope, request, judge(graph, options, scope, request))
}

struct Judged {
    analysis: Analysis,
    rulebook: Rulebook,
}

fn judge(graph: &Graph, options: &Options, scope: &PathScope, request: &Request) -> Result<Judged, Vec<Problem>> {
    let rulebook = Rulebook::new(&graph.settings, &request.choice, scope)?;
    let sources = DiskSources::new(options);
    let base = scope.directories.first();
    let plans = request.plans.iter().flat_map(|plans| &plans.each);
    let uses = Uses::new(graph, &sources, plans.filter_map(|plan| Some((base?.join(&plan.root).clean(), plan))));
    let question = Question {
        uses: &uses,
        task: &request.task,
        scope,
        rulebook: &rulebook,
        schemas: &request.schemas,
        plans: request.plans.as_ref(),
        is_applied: request.is_applied,
        accepted: &request.accepted,
        looks_into_installed: request.options.overrides_installed,
        wants_offers: request.wants_offers,
        lints_calls: request.lints_calls,
        plans_again: request.plans_again,
        wants_signs: request.wants_signs,
    };
    let analysis = analyze(graph, &question);
    Ok(Judged { analysis, rulebook })
}

fn finish(graph: &Graph, scope: &PathScope, request: &Request, judged: Result<Judged, Vec<Problem>>) -> Outcome {
    let Judged { analysis: Analysis { judgements, readers, open_units, mut observations }, rulebook } = match judged {
        Ok(judged) => judged,
        Err(problems) => return Outcome::failed(&[problems, graph.problems.clone()].concat()),
    };
    let routing = Routing {
        scope,
        has_plan: request.plans.is_some(),
        is_removal: matches!(request.task, Task::Remove(_)),
        sharing: match request.task {
            _ if request.shares => Sharing::Write,
            Task::Rules | Task::Add(_) => Sharing::Suggest,
            _ => Sharing::Never,
        },
        wants_texts: request.mode != Mode::Report,
        wants_previews: request.wants_previews,
    };
    let Routed { findings, drafts, notes } = fix::route(graph, judgements, &readers, open_units, routing);
    notes.into_iter().for_each(|note| observations.note(None, note));
    let batches = fix::verify(graph, drafts);

    let mut outcome = Outcome { findings, observations, changes: Vec::new(), rules: rulebook.rules.clone() };
    outcome.note_idle_accepts(&request.accepted);
    let mut batches = outcome.free_of_errors(batches, request.plans.as_ref().is_some_and(|plans| !plans.is_folder));
    if request.wants_previews {
        fix::offer_unit_changes(&mut outcome.findings, &batches);
    }
    if outcome.observations.faults.is_empty() {
        batches.extend(request.saved.as_ref().map(batch_of));
    }
    if let Task::Init(init) = &request.task {
        batches.extend(fix::first_settings(init, &outcome.observations.habits));
    }
    match request.mode {
        Mode::Report => {}
        Mode::Diff => batches.into_iter().for_each(|batch| outcome.record(batch.changes, batch.notes)),
        Mode::Write => outcome.commit(batches),
    }
    outcome.note_changed_templates(graph);
    outcome
}

fn batch_of(SavedRule { id, change }: &SavedRule) -> Batch {
    let mut batch = Batch::new(change.path.parent().unwrap_or(&change.path));
    if change.before.as_deref() != change.after.as_deref() {
        batch.changes.push(change.clone());
        batch.notes.push(NoteKind::Saved { rule: id.clone(), file: change.path.clone() });
    }
    batch
}

impl Outcome {
    pub fn failed(problems: &[Problem]) -> Self {
        let mut outcome = Self::default();
        problems.iter().for_each(|problem| outcome.observations.fail(problem));
        outcome
    }

    fn note_idle_accepts(&mut self, accepted: &[Accept]) {
        let mut effective = BTreeSet::new();
        for finding in self.findings.iter().filter(|finding| finding.status != Status::Manual) {
            if let Cause::Planned { accepted, .. } = &finding.cause {
                effective.extend(accepted);
            }
        }
        // A plan that cannot be used is an error, which says enough.
        if self.observations.faults.is_empty() {
            self.observations.note_idle_accepts(accepted, &effective);
        }
    }

    /// An error holds back its directory. Under a single plan, it holds back everything.
    fn free_of_errors(&mut self, mut batches: Vec<Batch>, has_one_plan: bool) -> Vec<Batch> {
        batches.iter().flat_map(|batch| &batch.problems).for_each(|problem| self.observations.fail(problem));
        let faults = &self.observations.faults;
        // What a broken file bears on has no destination to begin with.
        let about_resources = faults.iter().filter(|fault| !matches!(fault.kind, FaultKind::Found(_)));
        let held: HashSet<_> = about_resources.filter_map(|fault| fault.file()?.parent()).collect();
        if has_one_plan && !faults.is_empty() {
            batches.clear();
        }
        batches.retain(|batch| {
            batch.problems.is_empty() && !batch.directories().any(|directory| held.contains(directory))
        });
        batches
    }

    fn commit(&mut self, batches: Vec<Batch>) {
        let committed = fix::commit(batches, &mut self.findings);
        self.observations.tally.files_written =
            committed.written.iter().filter(|change| !matches!(change.kind, FileKind::Copied { .. })).count();
        committed.problems.iter().for_each(|problem| self.observations.fail(problem));
        fix::bring_up_to_date(&mut self.observations.entries, &committed.written);
        self.record(committed.written, committed.notes);
    }

    fn record(&mut self, changes: Vec<FileChange>, notes: Vec<NoteKind>) {
        self.changes.extend(changes);
        notes.into_iter().for_each(|note| self.observations.note(None, note));
    }

    fn note_changed_templates(&mut self, graph: &Graph) {
        let templates: HashSet<_> =
            graph.units.iter().filter(|node| node.stack_use.is_some()).map(|node| &node.unit.path).collect();
        for change in self.changes.iter().filter(|change| templates.contains(&change.path)) {
            self.observations.note(None, NoteKind::Regenerate(change.path.clone()));
        }
    }
}
