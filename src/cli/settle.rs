//! `settle` on the command line: its questions, and its report.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};

use dialoguer::Confirm;
use dialoguer::console::Term;
use miette::Diagnostic;
use thiserror::Error;

use super::args::Settle;
use super::invocation;
use super::job::Job;
use super::output::{Exit, Stream};
use crate::commands::check::plan::explained::{PlannedAttribute, PlannedChange};
use crate::commands::settle::{self, Ask, Settlement, Tool};
use crate::engine::run::{Outcome, Request};
use crate::language::address::without_keys;
use crate::language::wildcard::Wildcard;
use crate::plan::Accept;
use crate::project::PathScope;
use crate::report::{Report, question};
use crate::system::disk::Interrupts;
use crate::system::problem::Problem;

#[derive(Debug, Error, Diagnostic)]
enum SettleError {
    #[error("`settle` takes one PATH, which is a directory")]
    #[diagnostic(help("Name a root module or a Terragrunt unit. For many at once, use `tfsteady fix --plan DIR`."))]
    NotOneRoot,

    #[error("the question cannot be asked: {0}")]
    #[diagnostic(help("Nothing was written. Without a terminal, give your answers with --accept."))]
    Terminal(dialoguer::Error),
}

pub(super) fn run(job: &Job, arguments: &Settle) -> Result<Exit, Problem> {
    let mut request = Request::default();
    let failed = |problem| Settlement { outcome: Outcome::failed(&[problem]), is_settled: false };
    let Settlement { outcome, is_settled } = attempt(job, arguments, &mut request).unwrap_or_else(failed);
    request.invocation = invocation::of_settle(arguments, job.common.invocation(), request.plans.as_ref());
    job.finish(&mut Report { is_settled: Some(is_settled), ..Report::new(outcome, &request) })
}

fn attempt(job: &Job, arguments: &Settle, request: &mut Request) -> Result<Settlement, Problem> {
    *request = arguments.drift.applied_to(Request { mode: job.mode, ..job.common.request(job.here)? }, None)?;
    (request.options.reads_installed, request.plans_again) = (true, true);
    let directory = match &request.paths[..] {
        [only] if only.is_dir() => PathScope::resolve(only)?,
        _ => return Err(Problem::new(SettleError::NotOneRoot)),
    };
    let tool = Tool::new(&directory, arguments.tool.as_deref(), &arguments.plan_arguments, &request.options)?;
    let has_terminal = io::stdin().is_terminal() && io::stderr().is_terminal();
    settle::settle(request, &tool, job.common.schema.is_some(), has_terminal.then_some(&ask as Ask))
}

/// An entry reaches all instances of a block, so they share one question.
fn ask(request: &Request, open: &[(&PlannedChange, &PlannedAttribute)]) -> Result<Vec<Accept>, Problem> {
    let mut by_entry: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &(change, attribute) in open {
        by_entry
            .entry((&change.place, without_keys(&change.address), &attribute.difference.path))
            .or_default()
            .push((change, attribute));
    }

    let mut accepted = Vec::new();
    for ((_, address, path), same) in by_entry {
        let (explanation, prompt) = question(request, &same);
        Stream::Stderr.print(|out| writeln!(out, "\n{explanation}"))?;
        let answer = Interrupts::deferred(|_| {
            let answer = Confirm::new().with_prompt(prompt).default(false).interact();
            // The prompt leaves the cursor hidden after Ctrl-C.
            let _ = Term::stderr().show_cursor();
            answer
        });
        if answer.map_err(|error| Problem::new(SettleError::Terminal(error)))? {
            accepted.push(Accept { address: Wildcard::new(&address), path: Some(path.clone()) });
        }
    }
    Ok(accepted)
}
