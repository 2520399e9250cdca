//! Carries out each command.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, ValueEnum};

use super::args::{Cli, CliCommand};
use super::job::Job;
use super::output::{Exit, Stream, print_errors};
use super::request::{RunInputs, add_command, config_path, init_command, wildcards};
use super::{invocation, settle};
use crate::commands::add::Add;
use crate::commands::audit::Audit;
use crate::commands::check::CheckCommand;
use crate::commands::init::Init;
use crate::commands::remove::Remove;
use crate::config::schema::Schemas;
use crate::language::wildcard::Wildcard;
use crate::project::{Options, SettingsLoader};
use crate::report::{self, Format};
use crate::rules::{Check, Rulebook, UnknownRule};
use crate::system::disk::ReadError;
use crate::system::paths::RealPath;
use crate::system::problem::Problem;
use crate::write::Mode;

/// Runs tfsteady as its binary does, and returns the exit status. The first argument is the
/// program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let cli = match Cli::read(arguments.into_iter().map(Into::into).collect()) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { Exit::Error } else { Exit::NothingLeft }.into();
        }
    };
    let exit = match std::env::current_dir().and_then(|directory| directory.real_path()) {
        Ok(here) => dispatch(&cli.command, &here).unwrap_or_else(|problem| fail(problem, &here)),
        Err(error) => fail(Problem::in_file(Path::new("."), ReadError::Io(error)), Path::new("")),
    };
    exit.into()
}

fn fail(problem: Problem, here: &Path) -> Exit {
    print_errors(&[problem], here);
    Exit::Error
}

fn dispatch(command: &CliCommand, here: &Path) -> Result<Exit, Problem> {
    let done = |()| Exit::NothingLeft;
    let job = |common, mode| Job { common, here, mode, is_audit: false };
    match command {
        CliCommand::Check { drift, against, common } => {
            job(common, Mode::Report).run(|inputs| drift.command(common, against, inputs), CheckCommand::run)
        }
        CliCommand::Fix { drift, against, writing, stdin_filename: None, common } => {
            job(common, writing.mode()).run(|inputs| drift.command(common, against, inputs), CheckCommand::run)
        }
        CliCommand::Fix { drift, writing, against, stdin_filename: Some(file), common } => {
            job(common, writing.mode()).filter(file, drift, against)
        }
        CliCommand::Settle(arguments) => settle::run(&job(&arguments.common, arguments.writing.mode()), arguments),
        CliCommand::Add { entries, reason, save, writing, common } => job(common, writing.mode())
            .run(|inputs| add_command(inputs, entries.request()?, reason.as_ref(), save.as_deref()), Add::run),
        CliCommand::Remove { entries, force, writing, common } => job(common, writing.mode())
            .run(|_| Ok(Remove { request: entries.request()?, is_forced: *force }), Remove::run),
        CliCommand::Audit { fix, writing, plan, disable, common } => {
            let mode = if *fix || writing.diff { writing.mode() } else { Mode::Report };
            let prepare = |inputs: &mut RunInputs| {
                inputs.choice.disable = wildcards(disable);
                inputs.invocation = invocation::of_audit(disable, plan.as_deref(), common);
                inputs.load_plans(plan.as_deref()).map(|()| Audit)
            };
            Job { is_audit: true, ..job(common, mode) }.run(prepare, Audit::run)
        }
        CliCommand::Init { writing, common } => {
            job(common, writing.mode()).run(|inputs| init_command(inputs, common, here), Init::run)
        }
        CliCommand::Rules { id, format, config } => {
            rules(id.as_deref(), Format::from_str(format, false).unwrap_or(Format::Text), config.as_ref(), here)
                .map(done)
        }
        CliCommand::Lsp { .. } => match crate::lsp::serve() {
            Ok(was_shut_down) => Ok(if was_shut_down { Exit::NothingLeft } else { Exit::FindingsRemain }),
            Err(error) => Err(Problem::in_file(Path::new("standard input"), ReadError::Io(error))),
        },
        CliCommand::Completions { shell } => {
            // Into memory first, since the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "tfsteady", &mut script);
            Stream::Stdout.print(|out| out.write_all(&script)).map(done)
        }
        CliCommand::SchemaIndex { schema } => {
            let schemas = Schemas::load(schema)?;
            Stream::Stdout.print(|out| schemas.index_lines().try_for_each(|line| writeln!(out, "{line}"))).map(done)
        }
    }
}

fn rules(id: Option<&str>, format: Format, config: Option<&PathBuf>, here: &Path) -> Result<(), Problem> {
    let options = Options { config: config_path(config)?, ..Options::default() };
    let all = Rulebook::rules_of(&SettingsLoader::new(&options).nearest(here))?;
    let wanted = Wildcard::new(id.unwrap_or("*"));
    UnknownRule::check(&wanted, all.all()).map_err(Problem::new)?;
    let rules: Vec<_> = all.all().filter(|rule| wanted.matches(&rule.id)).cloned().collect();
    Stream::Stdout.print(|out| match (&rules[..], Check::find(wanted.as_str())) {
        (_, Some(check)) if format != Format::Json => writeln!(out, "{}: {}", check.id, check.summary),
        ([rule], _) => report::write_explanation(format, rule, out),
        _ => report::write_list(format, &rules, out),
    })
}
