//! `settle`: plans each root of an estate, writes what the plans call for, and plans again to see what is left.

mod arguments;
mod error;
mod folder;
mod planner;
mod proof;
mod questions;
mod release;
mod schedule;
mod schemas;
mod second;
mod session;
mod shared_files;
mod tool;
mod written;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use miette::Diagnostic;
use thiserror::Error;

use self::arguments::Arguments;
use self::planner::Planner;
use self::schemas::SchemaRequests;
use self::second::SecondPlans;
use self::written::{WrittenFiles, is_about_the_writing};
use super::check::{CheckCommand, CheckResult};
use crate::engine::{NoteKind, Outcome, Run, on_workers};
use crate::plan::Plans;
use crate::project::Estate;
use crate::system::disk::Interrupts;
use crate::system::problem::Problem;
use crate::write::Mode;

pub use error::NO_OS_PROFILE;
pub use planner::Planning;
pub use questions::{Ask, Question, UserAnswer};

/// What `settle` returns.
#[derive(Default)]
pub struct SettleResult {
    /// What the last plans show.
    pub checked: CheckResult,
    pub plans: Option<Plans>,
    /// Whether every root has a plan, and none of them changes anything.
    pub is_settled: bool,
    /// In a folder, the directories of the roots that keep it from being settled.
    pub unsettled_roots: BTreeSet<PathBuf>,
}

#[derive(Debug, Error, Diagnostic)]
enum EstateError {
    #[error("holds no root module and no Terragrunt unit")]
    #[diagnostic(help(
        "Below PATH, a root module is a folder that nothing calls, with a backend, a provider, a lock file or a state. \
         To plan another folder, name it as PATH."
    ))]
    NoRoots,

    #[error("TF_DATA_DIR is an absolute path, so all roots would share one backend and one set of modules")]
    #[diagnostic(help("Unset it, make it relative, or settle one root at a time."))]
    OneDataDirectory,
}

pub struct Settle<'a> {
    pub check: CheckCommand,
    /// A root, a unit, or a folder of them.
    pub path: &'a Path,
    pub planning: Planning<'a>,
    /// Without one, only the flags count.
    pub ask: Option<Ask<'a>>,
}

impl Settle<'_> {
    /// The tool is asked for the providers' schemas, unless `run` has some.
    pub fn run(self, run: Run) -> Result<Outcome<SettleResult>, Problem> {
        let Self { mut check, path, planning, ask } = self;
        let arguments = Arguments::new(planning.arguments).map_err(Problem::new)?;
        let estate = on_workers(|| Estate::read(path, run.options));
        if estate.roots.is_empty() {
            return Err(Problem::in_file(path, EstateError::NoRoots));
        } else if estate.roots.len() > 1 && run.options.data_dir.as_deref().is_some_and(Path::is_absolute) {
            return Err(Problem::new(EstateError::OneDataDirectory));
        }
        let planner = &Planner::new(&estate, path, &planning, &arguments, run.options)?;

        let (all, requests): (Vec<_>, _) = ((0..estate.roots.len()).collect(), SchemaRequests::default());
        let wanted = run.schemas.is_empty().then_some(&requests);
        let (mut plans, mut planned) = (Plans { is_folder: estate.is_folder, ..Plans::default() }, Vec::new());
        for (root, result) in Interrupts::deferred(|interrupts| planner.plan(&all, wanted, interrupts)) {
            planned.extend(result.is_ok().then_some(root));
            match result {
                Ok(plan) => plans.each.push(plan),
                Err(problem) => plans.bad.push((planner.relative_root(root), problem)),
            }
        }
        let (schemas, lacks_schemas) = requests.finish();
        let run = Run { schemas: if run.schemas.is_empty() { &schemas } else { run.schemas }, ..run };

        check.plan.plans_again = true;
        if let Some(ask) = ask {
            let run = Run { plans: Some(&plans), ..run };
            let Outcome { output, log, .. } = check.run(Run { mode: Mode::Report, ..run });
            // Among several roots, an error holds back only its own directory.
            if log.faults.is_empty() || estate.is_folder {
                questions::ask_all(run, &output.planned, ask, &mut check.plan)?;
            }
        }
        let (mut outcome, has_failed) = write_and_plan_again(&check, run, planner, &mut plans, &planned);
        if lacks_schemas {
            outcome.log.note(None, NoteKind::NoSchemas);
        }
        let unsettled = plans.each.iter().filter(|plan| !plan.is_quiet).map(|plan| &plan.root);
        let unsettled: BTreeSet<_> =
            unsettled.chain(plans.bad.iter().map(|(root, _)| root)).map(|root| path.join(root)).collect();
        let is_settled = !plans.each.is_empty() && unsettled.is_empty() && !has_failed;
        let unsettled_roots = if estate.is_folder { unsettled } else { BTreeSet::new() };
        Ok(outcome.map(|checked| SettleResult { checked, is_settled, unsettled_roots, plans: Some(plans) }))
    }
}

/// Leaves the last plan of each root in `plans`. `roots` has their positions in the estate. Also returns whether a
/// second plan has failed.
fn write_and_plan_again(
    check: &CheckCommand,
    run: Run,
    planner: &Planner,
    plans: &mut Plans,
    roots: &[usize],
) -> (Outcome<CheckResult>, bool) {
    // Ctrl-C must not come between writing and putting back.
    let (written, second) = Interrupts::deferred(|interrupts| {
        let mut written = check.run(Run { plans: Some(plans), ..run });
        if run.mode != Mode::Write || written.changes.is_empty() {
            return (written, None);
        }
        let mut edits = on_workers(|| {
            WrittenFiles::new(&written.changes, &written.findings, &written.inseparable, planner, run.options)
        });
        let first: &BTreeMap<_, _> = &roots.iter().copied().zip(&plans.each).collect();
        let second = SecondPlans { planner, interrupts, first, findings: &written.findings }.make(&mut edits);
        written.findings.retain(|finding| edits.is_in_force(finding));
        written.log.notes.retain(|note| edits.note_still_holds(&note.kind));
        written.log.tally.files_written = edits.files_written();
        (written, Some(second))
    });
    let Some((mut second, problems)) = second else { return (written, false) };
    for (root, plan) in roots.iter().zip(&mut plans.each) {
        if let Some(later) = second.remove(root) {
            *plan = later;
        }
    }
    let mut outcome = check.run(Run { plans: Some(plans), mode: Mode::Report, ..run });
    outcome.findings.extend(written.findings);
    let left = &mut outcome.log;
    left.notes.retain(|note| !is_about_the_writing(&note.kind));
    left.notes.extend(written.log.notes);
    left.faults.extend(written.log.faults);
    left.tally.files_written = written.log.tally.files_written;
    problems.iter().for_each(|problem| left.fail(problem));
    (outcome, !problems.is_empty())
}
