//! `settle` on the command line: its questions, and its report.

use std::io::{self, IsTerminal};

use miette::Diagnostic;
use thiserror::Error;

use super::args::{Comparisons, SettleArguments};
use super::invocation;
use super::job::Job;
use super::output::{Exit, Stream};
use super::request::RunInputs;
use crate::commands::settle::{Ask, Planning, Question, Settle, SettleResult, UserAnswer};
use crate::engine::Outcome;
use crate::project::PathScope;
use crate::report::{self, Words};
use crate::system::problem::Problem;

#[derive(Debug, Error, Diagnostic)]
enum SettleError {
    #[error("`settle` takes one PATH, which is a directory")]
    #[diagnostic(help("Name a root module, a Terragrunt unit, or a folder that holds several."))]
    NotOneRoot,

    #[error("the question cannot be asked: {0}")]
    #[diagnostic(help("Nothing was written. Without a terminal, give your answers with --adopt and --accept."))]
    Terminal(io::Error),
}

pub(super) fn run(job: &Job, arguments: &SettleArguments) -> Result<Exit, Problem> {
    let mut inputs = RunInputs::default();
    let mut outcome = attempt(job, arguments, &mut inputs).unwrap_or_else(|problem| Outcome::failed(&[problem]));
    inputs.plans = outcome.output.plans.take();
    inputs.invocation = invocation::of_settle(arguments, job.common.invocation(), inputs.plans.as_ref());
    job.finish(&mut job.report(outcome, &inputs))
}

fn attempt(job: &Job, arguments: &SettleArguments, inputs: &mut RunInputs) -> Result<Outcome<SettleResult>, Problem> {
    *inputs = job.common.inputs(job.here)?;
    let check = arguments.drift.command(job.common, &Comparisons::default(), inputs)?;
    inputs.options.reads_installed = true;
    let directory = match &inputs.paths[..] {
        [only] if only.is_dir() => PathScope::resolve(only)?,
        _ => return Err(Problem::new(SettleError::NotOneRoot)),
    };
    let planning = Planning {
        program: arguments.tool.as_deref(),
        arguments: &arguments.plan_arguments,
        jobs: arguments.jobs.get(),
        working_directory: job.here,
    };
    let ask: Ask = &|run, question| {
        ask(
            Words { run, working_directory: job.here, invocation: &inputs.invocation },
            arguments.drift.applied,
            question,
        )
    };
    let has_terminal = io::stdin().is_terminal() && io::stderr().is_terminal();
    Settle { check, path: &directory, planning, ask: has_terminal.then_some(ask) }.run(inputs.run(job.mode))
}

/// An answer is its word, or the start of it. An empty line is the default, and so is the end of the input.
fn ask(words: Words, is_applied: bool, question: &Question) -> Result<UserAnswer, Problem> {
    let (explanation, prompt) = report::question(words, is_applied, question, Stream::Stderr.screen().width);
    Stream::Stderr.print(|out| writeln!(out, "\n{explanation}"))?;
    loop {
        Stream::Stderr.print(|out| write!(out, "{prompt} "))?;
        let mut line = String::new();
        io::stdin().read_line(&mut line).map_err(|error| Problem::new(SettleError::Terminal(error)))?;
        let typed = line.trim().to_lowercase();
        if let Some(answer) =
            question.answers().into_iter().rev().find(|&answer| report::answer_word(answer).starts_with(&typed))
        {
            return Ok(answer);
        }
    }
}
