//! `settle` on the command line: its questions, and its report.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};

use dialoguer::Confirm;
use dialoguer::console::Term;
use miette::Diagnostic;
use thiserror::Error;

use super::args::SettleArguments;
use super::invocation;
use super::job::Job;
use super::output::{Exit, Stream};
use super::request::Inputs;
use crate::commands::check::{PlannedAttribute, PlannedChange};
use crate::commands::settle::{Ask, Settle, Settled, Tool};
use crate::engine::Outcome;
use crate::plan::Accept;
use crate::project::PathScope;
use crate::report::{Words, question};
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

pub(super) fn run(job: &Job, arguments: &SettleArguments) -> Result<Exit, Problem> {
    let mut inputs = Inputs::default();
    let mut outcome = attempt(job, arguments, &mut inputs).unwrap_or_else(|problem| Outcome::failed(&[problem]));
    inputs.plans = outcome.output.plans.take();
    inputs.invocation = invocation::of_settle(arguments, job.common.invocation(), inputs.plans.as_ref());
    job.finish(&mut job.report(outcome, &inputs))
}

fn attempt(job: &Job, arguments: &SettleArguments, inputs: &mut Inputs) -> Result<Outcome<Settled>, Problem> {
    *inputs = job.common.inputs(job.here)?;
    let check = arguments.drift.command(job.common, None, inputs)?;
    inputs.options.reads_installed = true;
    let directory = match &inputs.paths[..] {
        [only] if only.is_dir() => PathScope::resolve(only)?,
        _ => return Err(Problem::new(SettleError::NotOneRoot)),
    };
    let tool = Tool::new(&directory, arguments.tool.as_deref(), &arguments.plan_arguments, &inputs.options)?;
    let ask: Ask = &|run, open| {
        ask(Words { run, working_directory: job.here, invocation: &inputs.invocation }, arguments.drift.applied, open)
    };
    let has_terminal = io::stdin().is_terminal() && io::stderr().is_terminal();
    Settle { check, tool, ask: has_terminal.then_some(ask) }.run(inputs.run(job.mode))
}

/// An entry reaches all instances of a block, so they share one question.
fn ask(words: Words, is_applied: bool, open: &[(&PlannedChange, &PlannedAttribute)]) -> Result<Vec<Accept>, Problem> {
    let mut by_entry: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &(change, attribute) in open {
        by_entry
            .entry((&change.place, change.address.block.to_string(), &attribute.difference.path))
            .or_default()
            .push((change, attribute));
    }

    let mut accepted = Vec::new();
    for ((_, _, path), same) in by_entry {
        let (explanation, prompt) = question(words, is_applied, &same);
        Stream::Stderr.print(|out| writeln!(out, "\n{explanation}"))?;
        let answer = Interrupts::deferred(|_| {
            let answer = Confirm::new().with_prompt(prompt).default(false).interact();
            // The prompt leaves the cursor hidden after Ctrl-C.
            let _ = Term::stderr().show_cursor();
            answer
        });
        if answer.map_err(|error| Problem::new(SettleError::Terminal(error)))? {
            accepted.push(Accept::of_attribute(&same[0].0.address.block, path));
        }
    }
    Ok(accepted)
}
