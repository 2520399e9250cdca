//! `settle`: plans, writes what the plan calls for, and plans again to see what is left.

mod error;

mod arguments;
mod folder;
mod release;

mod tool;

use miette::Diagnostic;
use thiserror::Error;

use self::folder::Folder;
use super::check::plan::explained::{PlannedAttribute, PlannedChange};
use crate::engine::finding::Status;
use crate::engine::log::NoteKind;
use crate::engine::run::{Mode, Outcome, Request};
use crate::plan::{Accept, Plans};
use crate::system::disk::{FileChange, FileKind, Interrupts, write_all};
use crate::system::problem::Problem;
use crate::system::progress::Progress;

pub use tool::Tool;

/// Asks a person about the open changes, and returns the paths that they accept.
pub type Ask<'a> = &'a dyn Fn(&Request, &[(&PlannedChange, &PlannedAttribute)]) -> Result<Vec<Accept>, Problem>;

pub struct Settlement {
    pub outcome: Outcome,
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

pub fn settle(request: &mut Request, tool: &Tool, has_schemas: bool, ask: Option<Ask>) -> Result<Settlement, Problem> {
    let plan = tool.plan()?;
    let is_settled = plan.is_quiet;
    request.plans = Some(Plans::of_one(plan));
    // A schema takes seconds to get, and a quiet plan needs none.
    let lacks_schemas =
        !has_schemas && !is_settled && tool.schemas().map(|schemas| request.schemas = schemas).is_none();
    if let Some(ask) = ask {
        let answers = ask_about_open_changes(request, ask)?;
        request.accepted.extend(answers);
    }
    // Ctrl-C must not come between writing and putting back.
    let mut settlement = Interrupts::deferred(|interrupts| {
        let outcome = crate::engine::run::run(request, &Progress::new());
        if request.mode != Mode::Write || outcome.changes.is_empty() {
            return Settlement { outcome, is_settled };
        }
        plan_again(request, tool, outcome, interrupts)
    });
    if lacks_schemas {
        settlement.outcome.observations.note(None, NoteKind::NoSchemas);
    }
    Ok(settlement)
}

fn ask_about_open_changes(request: &mut Request, ask: Ask) -> Result<Vec<Accept>, Problem> {
    let mode = std::mem::replace(&mut request.mode, Mode::Report);
    let observations = crate::engine::run::run(request, &Progress::new()).observations;
    request.mode = mode;
    let attributes =
        observations.planned.iter().flat_map(|change| change.attributes.iter().map(move |each| (change, each)));
    let open: Vec<_> = attributes.filter(|(_, attribute)| attribute.is_open).collect();
    if observations.faults.is_empty() { ask(request, &open) } else { Ok(Vec::new()) }
}

fn plan_again(request: &mut Request, tool: &Tool, first: Outcome, interrupts: &Interrupts) -> Settlement {
    let plan = match install(&first.changes, tool, interrupts).and_then(|()| tool.plan()) {
        Ok(plan) => plan,
        Err(problem) => {
            let result = undo(&first.changes, tool, interrupts);
            // The signal ends the process before any report is printed.
            if interrupts.has_arrived() {
                Progress::silent().say(&match &result {
                    Ok(()) => "Interrupted. The files were put back as they were.".to_owned(),
                    Err(problem) => format!("Interrupted: {}", problem.full_message(&tool.folder().directory)),
                });
            }
            let result = result.err().unwrap_or_else(|| Problem::new(PutBack));
            return Settlement { outcome: Outcome::failed(&[problem, result]), is_settled: false };
        }
    };
    let is_settled = plan.is_quiet;
    (request.plans, request.mode) = (Some(Plans::of_one(plan)), Mode::Report);
    let mut outcome = crate::engine::run::run(request, &Progress::new());

    let is_about_the_writing = |kind: &NoteKind| {
        matches!(
            kind,
            NoteKind::IdleAccept(..)
                | NoteKind::HardLink(_)
                | NoteKind::NotLasting
                | NoteKind::Vendored(_)
                | NoteKind::Regenerate(_)
        )
    };
    let (left, written) = (&mut outcome.observations, first.observations);
    left.notes.retain(|note| !is_about_the_writing(&note.kind));
    left.notes.extend(written.notes.into_iter().filter(|note| is_about_the_writing(&note.kind)));
    left.faults.extend(written.faults);
    left.tally.files_written = written.tally.files_written;
    outcome.findings.extend(first.findings.into_iter().filter(|finding| finding.status == Status::Fixed));
    Settlement { outcome, is_settled }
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
fn put_back(written: &[FileChange], folder: &Folder) -> Result<(), Problem> {
    let undo = |change: &FileChange| write_all(&folder.directory, &[change.reversed()], &Interrupts::default());
    let results: Vec<_> = written.iter().rev().map(undo).collect();
    folder.clear_generated_overrides();
    results.into_iter().collect()
}
