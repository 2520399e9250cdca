//! `settle`: plans, writes what the plan calls for, and plans again to see what is left.

mod tool;

use std::fs;
use std::path::Path;

use miette::Diagnostic;
use thiserror::Error;
pub use tool::Tool;
use walkdir::WalkDir;

use crate::analyze::{NoteKind, PlannedAttribute, PlannedChange};
use crate::disk::{Change, FileKind, Interrupts, write_all};
use crate::engine::{self, Mode, Outcome, Request};
use crate::fix::Status;
use crate::overrides::is_our_file_name;
use crate::plan::{Accept, Plans};
use crate::problem::Problem;
use crate::progress::Progress;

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

pub fn settle(request: &mut Request, tool: &Tool, has_schemas: bool, ask: Option<Ask>) -> Result<Settlement, Problem> {
    let plan = tool.plan()?;
    let is_settled = plan.is_quiet;
    request.plans = Some(Plans::of_one(plan));
    // A schema takes seconds to get, and a quiet plan needs none.
    let lacks_schemas = !has_schemas && !is_settled && tool.schemas().map(|schemas| request.schemas = schemas).is_err();
    if let Some(ask) = ask {
        let answers = ask_about_open_changes(request, ask)?;
        request.accepted.extend(answers);
    }
    // Ctrl-C must not come between writing and putting back.
    let mut settlement = Interrupts::deferred(|_| {
        let outcome = engine::run(request, &Progress::new());
        if request.mode != Mode::Write || outcome.changes.is_empty() {
            return Settlement { outcome, is_settled };
        }
        plan_again(request, tool, outcome)
    });
    if lacks_schemas {
        settlement.outcome.observations.note(None, NoteKind::NoSchemas);
    }
    Ok(settlement)
}

fn ask_about_open_changes(request: &mut Request, ask: Ask) -> Result<Vec<Accept>, Problem> {
    let mode = std::mem::replace(&mut request.mode, Mode::Report);
    let observations = engine::run(request, &Progress::new()).observations;
    request.mode = mode;
    let attributes =
        observations.planned.iter().flat_map(|change| change.attributes.iter().map(move |each| (change, each)));
    let open: Vec<_> = attributes.filter(|(_, attribute)| attribute.is_open).collect();
    if observations.faults.is_empty() { ask(request, &open) } else { Ok(Vec::new()) }
}

fn plan_again(request: &mut Request, tool: &Tool, first: Outcome) -> Settlement {
    // Terraform does not plan until it has taken note of a call's new source.
    let reinstall =
        || if first.changes.iter().any(|change| change.kind != FileKind::Edited) { tool.get() } else { Ok(()) };
    let plan = match reinstall().and_then(|()| tool.plan()) {
        Ok(plan) => plan,
        Err(problem) => {
            let result = put_back(&first.changes, tool.directory())
                .and_then(|()| reinstall())
                .err()
                .unwrap_or_else(|| Problem::new(PutBack));
            return Settlement { outcome: Outcome::failed(&[problem, result]), is_settled: false };
        }
    };
    let is_settled = plan.is_quiet;
    (request.plans, request.mode) = (Some(Plans::of_one(plan)), Mode::Report);
    let mut outcome = engine::run(request, &Progress::new());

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

/// Goes on after a file that cannot be put back, and returns the first such error.
fn put_back(written: &[Change], root: &Path) -> Result<(), Problem> {
    let undo = |change: &Change| write_all(root, &[change.reversed()], &Interrupts::default());
    let results: Vec<_> = written.iter().rev().map(undo).collect();
    clear_generated_overrides(root);
    results.into_iter().collect()
}

/// The failed plan has put the new override into the cache, where it would stay in force. Terragrunt makes the others again.
fn clear_generated_overrides(unit: &Path) {
    let files = WalkDir::new(unit.join(".terragrunt-cache")).into_iter().flatten();
    for file in files.filter(|file| file.file_name().to_str().is_some_and(is_our_file_name)) {
        let _ = fs::remove_file(file.path());
    }
}
