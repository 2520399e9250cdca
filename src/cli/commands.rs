//! Carries out each command.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, ValueEnum};

use super::args::{Cli, Command, Common, Writing};
use super::output::{Exit, Stream, print_errors};
use super::request::{config_path, wildcards};
use crate::disk::{Disk, ReadError, read_stdin};
use crate::engine::{self, Mode, Request, Task};
use crate::outcome::{Outcome, Status};
use crate::plan::Plan;
use crate::problem::Problem;
use crate::progress::Progress;
use crate::report::{self, Format, View};
use crate::rules::{Check, Choice, UnknownRule};
use crate::schema::Schemas;
use crate::workspace::{Configurations, Scope};

/// Runs tfsteady as its binary does, and returns the exit status. The first argument is the
/// program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { Exit::Error } else { Exit::NothingLeft }.into();
        }
    };
    let here = std::env::current_dir().and_then(|directory| directory.canonicalize());
    let here = here.map_err(|error| Problem::in_file(Path::new("."), ReadError::Io(error)));
    here.clone()
        .and_then(|here| dispatch(&cli.command, &here))
        .unwrap_or_else(|problem| {
            print_errors(&[problem], &here.unwrap_or_default());
            Exit::Error
        })
        .into()
}

fn dispatch(command: &Command, here: &Path) -> Result<Exit, Problem> {
    let done = |()| Exit::NothingLeft;
    match command {
        Command::Check { drift, common } => Job { common, here, fix_hint: Some("run `fix` in place of `check`") }
            .run(Mode::Report, |request| drift.applied_to(request)),
        Command::Fix { drift, writing, stdin_filename, common } => {
            let job = Job { common, here, fix_hint: None };
            match stdin_filename {
                Some(file) => job.filter(file, writing, drift.applied_to(common.request(here)?)?),
                None => job.run(writing.mode(), |request| drift.applied_to(request)),
            }
        }
        Command::Add { entries, reason, writing, common } => Job { common, here, fix_hint: None }
            .run(writing.mode(), |request| {
                Ok(Request { task: Task::Add(entries.edit(reason.as_ref(), common.installed)?), ..request })
            }),
        Command::Remove { entries, writing, common } => Job { common, here, fix_hint: None }
            .run(writing.mode(), |request| {
                Ok(Request { task: Task::Remove(entries.edit(None, common.installed)?), ..request })
            }),
        Command::Audit { fix, writing, plan, disable, common } => {
            let mode = if *fix || writing.diff { writing.mode() } else { Mode::Report };
            Job { common, here, fix_hint: (mode == Mode::Report).then_some("add --fix") }.run(mode, |request| {
                let choice = Choice { disable: wildcards(disable), ..Choice::default() };
                Ok(Request { task: Task::Audit, choice, plan: plan.as_deref().map(Plan::load).transpose()?, ..request })
            })
        }
        Command::Rules { id, format, config } => {
            rules(id.as_deref(), Format::from_str(format, false).unwrap_or(Format::Text), config.as_ref(), here)
                .map(done)
        }
        Command::Lsp { .. } => match crate::lsp::serve() {
            Ok(was_shut_down) => Ok(if was_shut_down { Exit::NothingLeft } else { Exit::FindingsRemain }),
            Err(error) => Err(Problem::in_file(Path::new("standard input"), ReadError::Io(error))),
        },
        Command::Completions { shell } => {
            // Into memory first, since the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "tfsteady", &mut script);
            Stream::Stdout.print(|out| out.write_all(&script)).map(done)
        }
        Command::SchemaIndex { schema } => {
            let schemas = Schemas::load(schema)?;
            Stream::Stdout.print(|out| schemas.index_lines().try_for_each(|line| writeln!(out, "{line}"))).map(done)
        }
    }
}

fn rules(id: Option<&str>, format: Format, config: Option<&PathBuf>, here: &Path) -> Result<(), Problem> {
    let (disk, flags, config) = (Disk::default(), Choice::default(), config_path(config)?);
    let settings = Configurations::new(&disk, &flags, config.as_deref()).nearest(here)?;
    let wanted = crate::wildcard::Wildcard::new(id.unwrap_or("*"));
    UnknownRule::check(&wanted, settings.rules.all()).map_err(Problem::new)?;
    let rules: Vec<_> = settings.rules.all().filter(|rule| wanted.matches(&rule.id)).cloned().collect();
    Stream::Stdout.print(|out| match (&rules[..], Check::find(wanted.as_str())) {
        (_, Some(check)) if format != Format::Json => writeln!(out, "{}: {}", check.id, check.summary),
        ([rule], _) => report::write_explanation(format, rule, out),
        _ => report::write_list(format, &rules, out),
    })
}

impl Writing {
    fn mode(&self) -> Mode {
        if self.diff { Mode::Diff } else { Mode::Write }
    }
}

/// A command that runs the engine.
struct Job<'a> {
    common: &'a Common,
    here: &'a Path,
    fix_hint: Option<&'a str>,
}

impl Job<'_> {
    fn run(&self, mode: Mode, complete: impl FnOnce(Request) -> Result<Request, Problem>) -> Result<Exit, Problem> {
        let request = self.common.request(self.here).and_then(|request| complete(Request { mode, ..request }));
        let is_audit = request.as_ref().is_ok_and(|request| matches!(request.task, Task::Audit));
        // A program that asked for JSON gets JSON, also about a bad argument.
        let outcome = request.map_or_else(Outcome::failed, |request| engine::run(&request, &Progress::new()));
        if mode == Mode::Diff {
            self.print_diff(&outcome)?;
        }
        self.report(
            &outcome,
            is_audit,
            if mode == Mode::Diff { Stream::Stderr } else { Stream::Stdout },
            mode == Mode::Diff,
        )
    }

    /// `fix --stdin-filename`.
    fn filter(&self, file: &Path, writing: &Writing, mut request: Request) -> Result<Exit, Problem> {
        let path = Scope::resolve(file)?;
        let text = read_stdin().map_err(|error| Problem::in_file(&path, error))?;
        request.disk.buffers.insert(path.clone(), text.clone());
        let mut outcome =
            engine::run(&Request { mode: Mode::Diff, paths: vec![path.clone()], ..request }, &Progress::new());
        if writing.diff {
            self.print_diff(&outcome)?;
        } else if outcome.errors.is_empty() {
            let fixed =
                outcome.changes.iter().find(|change| change.path == path).and_then(|change| change.after.as_ref());
            Stream::Stdout.print(|out| out.write_all(fixed.unwrap_or(&text)))?;
            outcome.findings.retain(|finding| finding.status == Status::Manual);
        }
        // An editor shows whatever a filter says, so it says nothing when all is well.
        match Exit::of(&outcome, self.common.strict) {
            Exit::NothingLeft => Ok(Exit::NothingLeft),
            _ => self.report(&outcome, false, Stream::Stderr, writing.diff),
        }
    }

    fn print_diff(&self, outcome: &Outcome) -> Result<(), Problem> {
        Stream::Stdout
            .print(|out| outcome.changes.iter().try_for_each(|change| report::write_diff(change, self.here, out)))
    }

    fn report(&self, outcome: &Outcome, is_audit: bool, stream: Stream, follows_diff: bool) -> Result<Exit, Problem> {
        let view = View {
            outcome,
            working_directory: self.here,
            is_audit,
            follows_diff,
            fix_hint: self.fix_hint,
            has_color: stream.has_color(),
            is_verbose: self.common.verbose,
        };
        let never_started = outcome.tally.files == 0 && !outcome.errors.is_empty();
        if self.common.format != Format::Text || !never_started {
            stream.print(|out| report::write(self.common.format, &view, out))?;
        }
        print_errors(&outcome.errors, self.here);
        Ok(Exit::of(outcome, self.common.strict))
    }
}
