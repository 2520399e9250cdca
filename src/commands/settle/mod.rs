//! `settle`: plans, writes what the plan calls for, and plans again to see what is left.

mod error;

mod arguments;
mod folder;
mod proof;
mod questions;
mod release;

mod tool;

use miette::Diagnostic;
use thiserror::Error;

use self::folder::PlanFolder;
use super::check::{CheckCommand, CheckResult};
use crate::engine::{NoteKind, Outcome, Run, Status};
use crate::plan::Plans;
use crate::system::disk::{FileChange, FileKind, Interrupts, write_all};
use crate::system::problem::Problem;
use crate::system::progress::Progress;
use crate::write::{Mode, WriteEvent};

pub use questions::{Answer, Ask, Question};
pub use tool::Tool;

/// What `settle` returns.
#[derive(Default)]
pub struct SettleResult {
    /// What the last plan shows.
    pub checked: CheckResult,
    pub plans: Option<Plans>,
    /// Whether the last plan changes nothing.
    pub is_settled: bool,
}

#[derive(Debug, Error, Diagnostic)]
#[error("the plan after the change failed, so the files were put back as they were")]
#[diagnostic(help(
    "If the error above is about an entry, please report it as a bug. `settle --diff` shows the change."
))]
struct PutBack;

#[derive(Debug, Error, Diagnostic)]
#[error("the files were put back as they were, but their modules are not installed again")]
#[diagnostic(help("Run `terraform init` before the next plan."))]
struct NotInstalled;

pub struct Settle<'a> {
    pub check: CheckCommand,
    pub tool: Tool,
    /// Without one, only the flags count.
    pub ask: Option<Ask<'a>>,
}

impl Settle<'_> {
    /// The tool is asked for the providers' schemas, unless `run` has some.
    pub fn run(mut self, run: Run) -> Result<Outcome<SettleResult>, Problem> {
        let plans = Plans::of_one(self.tool.plan()?);
        // A schema takes seconds to get, and a quiet plan needs none.
        let needs_schemas = run.schemas.is_empty() && !is_quiet(&plans);
        let schemas = needs_schemas.then(|| self.tool.schemas()).flatten();
        let run = Run { schemas: schemas.as_ref().unwrap_or(run.schemas), plans: Some(&plans), ..run };
        self.check.plan.plans_again = true;
        if let Some(ask) = self.ask {
            let Outcome { output, log, .. } = self.check.run(Run { mode: Mode::Report, ..run });
            if log.faults.is_empty() {
                questions::ask_all(run, &output.planned, ask, &mut self.check.plan)?;
            }
        }
        // Ctrl-C must not come between writing and putting back.
        let last = Interrupts::deferred(|interrupts| {
            let outcome = self.check.run(run);
            if run.mode != Mode::Write || outcome.changes.is_empty() {
                return Ok((outcome, None));
            }
            self.plan_again(run, outcome, interrupts).map(|(outcome, plans)| (outcome, Some(plans)))
        });
        let mut outcome = match last {
            Ok((outcome, second)) => {
                let plans = second.unwrap_or(plans);
                outcome.map(|checked| SettleResult { checked, is_settled: is_quiet(&plans), plans: Some(plans) })
            }
            Err(problems) => {
                Outcome::failed(&problems).map(|()| SettleResult { plans: Some(plans), ..SettleResult::default() })
            }
        };
        if needs_schemas && schemas.is_none() {
            outcome.log.note(None, NoteKind::NoSchemas);
        }
        Ok(outcome)
    }

    /// If the plan fails, or shows that an adopted value does something else than it should, the files are put back.
    fn plan_again(
        &self,
        run: Run,
        first: Outcome<CheckResult>,
        interrupts: &Interrupts,
    ) -> Result<(Outcome<CheckResult>, Plans), Vec<Problem>> {
        let tool = &self.tool;
        let second = install(&first.changes, tool, interrupts).and_then(|()| tool.plan());
        // The error of a failed proof says by itself that the files were put back.
        let put_back = second.is_err().then(|| Problem::new(PutBack));
        let plan = second.and_then(|second| proof::confirm(run.plans, &first.findings, second)).map_err(|problem| {
            let result = undo(&first.changes, tool, interrupts);
            // The signal ends the process before any report is printed.
            if interrupts.has_arrived() {
                Progress::silent().say(&match &result {
                    Ok(()) => "Interrupted. The files were put back as they were.".to_owned(),
                    Err(problem) => format!("Interrupted: {}", problem.full_message(&tool.folder().directory)),
                });
            }
            [problem].into_iter().chain(result.err().or(put_back)).collect::<Vec<_>>()
        })?;
        let plans = Plans::of_one(plan);
        let mut outcome = self.check.run(Run { plans: Some(&plans), mode: Mode::Report, ..run });
        let (left, written) = (&mut outcome.log, first.log);
        left.notes.retain(|note| !is_about_the_writing(&note.kind));
        left.notes.extend(written.notes.into_iter().filter(|note| is_about_the_writing(&note.kind)));
        left.faults.extend(written.faults);
        left.tally.files_written = written.tally.files_written;
        outcome.findings.extend(first.findings.into_iter().filter(|finding| finding.status == Status::Fixed));
        Ok((outcome, plans))
    }
}

fn is_quiet(plans: &Plans) -> bool {
    plans.each.iter().all(|plan| plan.is_quiet)
}

fn is_about_the_writing(kind: &NoteKind) -> bool {
    use WriteEvent::{HardLink, NotLasting, Regenerate, Vendored};
    matches!(
        kind,
        NoteKind::IdleFlag(..)
            | NoteKind::StillUnset(..)
            | NoteKind::Write(HardLink(_) | NotLasting | Vendored(..) | Regenerate(_))
    )
}

/// Terraform does not plan until it has taken note of a call's new source.
fn install(written: &[FileChange], tool: &Tool, interrupts: &Interrupts) -> Result<(), Problem> {
    if written.iter().any(|change| matches!(change.kind, FileKind::Copied { .. })) {
        tool.get(interrupts)
    } else {
        Ok(())
    }
}

/// Leaves the folder able to plan as it did before, also after a Ctrl-C.
fn undo(written: &[FileChange], tool: &Tool, interrupts: &Interrupts) -> Result<(), Problem> {
    put_back(written, tool.folder())?;
    install(written, tool, &interrupts.only_repeated()).map_err(|_| Problem::new(NotInstalled))
}

/// Goes on after a file that cannot be put back, and returns the first such error.
fn put_back(written: &[FileChange], folder: &PlanFolder) -> Result<(), Problem> {
    let undo = |change: &FileChange| write_all(&folder.directory, &[change.reversed()], &Interrupts::default());
    let results: Vec<_> = written.iter().rev().map(undo).collect();
    folder.clear_generated_overrides();
    results.into_iter().collect()
}
