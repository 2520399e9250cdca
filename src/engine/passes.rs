//! The passes that every command goes through.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use miette::Diagnostic;
use path_clean::PathClean;
use thiserror::Error;

use super::analysis::Analysis;
use super::finding::Finding;
use super::log::{Log, NoteKind};
use super::outcome::Outcome;
use super::placement::Placement;
use super::proposal::Proposals;
use super::run::{Input, Run};
use super::{coverage, files, named};
use crate::config::overrides::OverrideFile;
use crate::language::address::ResourcePattern;
use crate::project::values::{DiskSources, Uses};
use crate::project::{Focus, Graph, PathScope, discover};
use crate::rules::{self, Rule, Rulebook};
use crate::system::disk::FileChange;
use crate::system::limits;
use crate::system::memory::drop_later;
use crate::system::problem::Problem;
use crate::system::progress::Progress;
use crate::write::{Batch, Routed, Routing, StaleOverrides, WriteEvent, route};

/// Beyond this many, threads only wait for the disk and for one another.
const MOST_THREADS: usize = 16;

/// What one command adds to the passes.
pub trait Command: Sync {
    /// What it finds beside its proposals.
    type Output: Default + Send;

    const STALE_OVERRIDES: StaleOverrides;

    fn propose(&self, analysis: &Analysis, log: &mut Log) -> (Proposals, Self::Output);

    /// The patterns by which it names resources. They may lead to modules outside the PATHs.
    fn patterns(&self) -> &[ResourcePattern] {
        &[]
    }

    /// Whether a unit's overrides tell it all that it needs, so that it does not miss the module's code.
    /// `are_current` if they were made for the very code that the unit's source names.
    fn can_work_from(&self, _overrides: &[&OverrideFile], are_current: bool) -> bool {
        are_current
    }

    /// Whether a file of any kind may be a PATH, because a value may be written there.
    fn takes_any_file(&self) -> bool {
        false
    }

    /// A change to `.tfsteady.hcl`.
    fn settings_change(&self, _output: &Self::Output, _log: &Log) -> Option<FileChange> {
        None
    }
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

impl Run<'_> {
    pub fn execute<C: Command>(self, command: &C) -> Outcome<C::Output> {
        on_workers(|| match self.input {
            Input::Paths(paths) => self.read_and_execute(paths, command),
            Input::OpenFile(graph, file) => {
                self.finish(command, self.analyze(graph, &PathScope::of_file(file), command))
            }
        })
    }

    fn read_and_execute<C: Command>(self, paths: &[PathBuf], command: &C) -> Outcome<C::Output> {
        let (options, progress, mut problems) = (self.options, &Progress::new(), Vec::new());
        let mut scope = PathScope::new(paths, &options.disk, &mut problems);
        if self.plans.is_some() {
            let directories = scope.folders().into_iter().map(Path::to_owned).collect();
            scope = PathScope { directories, ..PathScope::default() };
            if problems.is_empty() && scope.directories.len() != 1 {
                problems.push(Problem::new(NotOneRoot));
            }
            if !problems.is_empty() {
                return Outcome::failed(&problems);
            }
        }
        // Meanwhile, one thread reads the built-in rules.
        let (mut discovery, _) = rayon::join(|| discover(options, &scope, progress), rules::built_in);
        discovery.widen_if_quick(options);
        let mut graph = discovery.link(options, &scope, progress);
        let mut analyzed = self.analyze(&graph, &scope, command);
        let can_be_objected_to = analyzed.as_ref().is_ok_and(|analyzed| !analyzed.proposals.is_empty() || self.shares);
        if can_be_objected_to && discovery.widen(options) {
            drop(analyzed);
            graph = discovery.link(options, &scope, progress);
            analyzed = self.analyze(&graph, &scope, command);
        }
        progress.finish();
        let mut outcome = self.finish(command, analyzed);
        problems.iter().for_each(|problem| outcome.log.fail(problem));
        // The process may end before the rest is dropped, and these have folders to delete.
        graph.downloads.clear();
        // The report need not wait for thousands of files to be freed.
        drop_later((discovery, graph));
        outcome
    }

    /// Fails if the rules or all the plans cannot be used.
    fn analyze<'g, C: Command>(
        self,
        graph: &'g Graph,
        scope: &'g PathScope,
        command: &C,
    ) -> Result<Analyzed<'g, C::Output>, Box<Outcome<C::Output>>> {
        let rulebook = Rulebook::new(&graph.settings, self.choice, scope)
            .map_err(|problems| Outcome::failed(&[problems, graph.problems.clone()].concat()))?;
        let (sources, base, mut log) = (DiskSources::new(self.options), scope.directories.first(), Log::default());
        let plans = self.plans.iter().flat_map(|plans| &plans.each);
        let uses = &Uses::new(graph, &sources, plans.filter_map(|plan| Some((base?.join(&plan.root).clean(), plan))));
        let placement = self.plans.zip(base).map(|(plans, base)| Placement::new(graph, plans, base, &mut log));
        if placement.as_ref().is_some_and(|placement| placement.used.is_empty()) {
            return Err(Outcome::new(Vec::new(), log, rulebook.rules, C::Output::default()).into());
        }
        let named = named::folders(uses, graph, scope, self.options, command.patterns(), &mut log);
        let focus = Focus::new(graph, scope, named, placement.as_ref().map(|placement| placement.roots.clone()));
        let analysis = &Analysis::new(self, &focus, uses, &rulebook, placement, C::STALE_OVERRIDES);

        let mut own_log = Log::default();
        let ((proposals, output), ()) = rayon::join(
            || command.propose(analysis, &mut own_log),
            || {
                if !command.takes_any_file() {
                    files::check_other_files(analysis, &mut log);
                }
                files::inspect(analysis, &mut log);
                coverage::account(analysis, &mut log);
            },
        );
        log.append(own_log);
        coverage::conclude(
            analysis,
            &proposals,
            |ours, are_current| command.can_work_from(ours, are_current),
            &mut log,
        );
        let rules = rulebook.rules.clone();
        Ok(Analyzed { focus, proposals, log, rules, output })
    }

    /// Routes the proposals, makes the findings, and writes as far as the mode says.
    fn finish<C: Command>(
        self,
        command: &C,
        analyzed: Result<Analyzed<C::Output>, Box<Outcome<C::Output>>>,
    ) -> Outcome<C::Output> {
        let Analyzed { focus, proposals, mut log, rules, output } = match analyzed {
            Ok(analyzed) => analyzed,
            Err(failed) => return *failed,
        };
        let (graph, Proposals { all, needs, overrides }, Self { mode, shares, .. }) = (focus.graph, proposals, self);
        let routing =
            Routing { focus: &focus, overrides: &overrides, needs: &needs, stale: C::STALE_OVERRIDES, shares, mode };
        let sets: Vec<_> = all.iter().map(|proposal| (proposal.folder, proposal.changes())).collect();
        let Routed { routes, follow_ups, events, drafts } = route(routing, &sets);
        let batches = drafts.finish(graph, mode);
        events.into_iter().for_each(|event| log.note(None, NoteKind::Write(event)));

        let findings = all.into_iter().zip(routes).map(|(proposal, route)| Finding::new(proposal, route));
        let follow_ups = follow_ups.into_iter().filter_map(|follow_up| Finding::of_follow_up(graph, follow_up));
        let mut outcome = Outcome::new(findings.chain(follow_ups).collect(), log, rules, output);
        let mut batches = outcome.free_of_errors(batches, self.plans.is_some_and(|plans| !plans.is_folder));
        batches.extend(command.settings_change(&outcome.output, &outcome.log).map(Batch::of));
        outcome.write(batches, mode);

        let templates = graph.units.iter().filter(|node| node.stack_use.is_some());
        let templates: HashSet<_> = templates.map(|node| &node.unit.path).collect();
        for change in outcome.changes.iter().filter(|change| templates.contains(&change.path)) {
            outcome.log.note(None, NoteKind::Write(WriteEvent::Regenerate(change.path.clone())));
        }
        outcome
    }
}

struct Analyzed<'g, T> {
    focus: Focus<'g>,
    proposals: Proposals,
    log: Log,
    rules: Vec<Arc<Rule>>,
    output: T,
}
