//! Runs a command, and prints what comes of it.

use std::path::Path;

use super::args::{Common, Comparisons, Drift};
use super::output::{Exit, Stream, print_errors};
use super::request::RunInputs;
use crate::engine::{Outcome, Run, Status};
use crate::project::PathScope;
use crate::report::{self, Format, Report, Reported, View, Words};
use crate::system::disk::{FileKind, read_stdin};
use crate::system::memory::{before_the_last_run, drop_later};
use crate::system::problem::Problem;
use crate::write::Mode;

pub(super) struct Job<'a> {
    pub common: &'a Common,
    pub here: &'a Path,
    pub mode: Mode,
    /// The JSON report of `audit` has its keys even if the run never starts.
    pub is_audit: bool,
}

impl Job<'_> {
    /// `prepare` checks the command's own arguments, and `run` carries it out.
    pub fn run<C, T: Reported>(
        &self,
        prepare: impl FnOnce(&mut RunInputs) -> Result<C, Problem>,
        run: fn(&C, Run) -> Outcome<T>,
    ) -> Result<Exit, Problem> {
        before_the_last_run();
        let report = self.common.inputs(self.here).and_then(|mut inputs| {
            let command = prepare(&mut inputs)?;
            Ok(self.report(run(&command, inputs.run(self.mode)), &inputs))
        });
        // A program that asked for JSON gets JSON, also about a bad argument.
        let mut report = report.unwrap_or_else(|problem| Report {
            errors: vec![problem],
            is_audit: self.is_audit,
            ..Report::default()
        });
        let exit = self.finish(&mut report);
        // The process need not wait for thousands of findings to be freed.
        drop_later(report);
        exit
    }

    pub fn report(&self, mut outcome: Outcome<impl Reported>, inputs: &RunInputs) -> Report {
        if self.common.format == Format::Sarif {
            outcome.add_fixes();
        }
        Report::new(
            outcome,
            Words { run: inputs.run(self.mode), working_directory: self.here, invocation: &inputs.invocation },
        )
    }

    pub fn finish(&self, report: &mut Report) -> Result<Exit, Problem> {
        if self.mode != Mode::Diff {
            return self.print(report, Stream::Stdout);
        }
        self.print_diff(report)?;
        self.print(report, Stream::Stderr)
    }

    /// `fix --stdin-filename`.
    pub fn filter(&self, file: &Path, drift: &Drift, against: &Comparisons) -> Result<Exit, Problem> {
        let mut inputs = self.common.inputs(self.here)?;
        let check = drift.command(self.common, against, &mut inputs)?;
        let path = PathScope::resolve(file)?;
        let text = read_stdin().map_err(|error| Problem::in_file(&path, error))?;
        inputs.options.disk.buffers.insert(path.clone(), text.clone());
        inputs.paths = vec![path.clone()];
        let mut report = Job { mode: Mode::Diff, ..*self }.report(check.run(inputs.run(Mode::Diff)), &inputs);
        if self.mode == Mode::Diff {
            self.print_diff(&report)?;
        } else if report.errors.is_empty() {
            let fixed =
                report.changes.iter().find(|change| change.path == path).and_then(|change| change.after.as_ref());
            Stream::Stdout.print(|out| out.write_all(fixed.unwrap_or(&text)))?;
            report.findings.retain(|finding| finding.status == Status::Manual);
        }
        // An editor shows whatever a filter says, so it says nothing when all is well.
        match Exit::of(&report, self.common.strict) {
            Exit::NothingLeft => Ok(Exit::NothingLeft),
            _ => self.print(&mut report, Stream::Stderr),
        }
    }

    fn print_diff(&self, report: &Report) -> Result<(), Problem> {
        let edited = report.changes.iter().filter(|change| change.kind == FileKind::Edited);
        Stream::Stdout.print(|out| edited.clone().try_for_each(|change| report::write_diff(change, self.here, out)))
    }

    fn print(&self, report: &mut Report, stream: Stream) -> Result<Exit, Problem> {
        if self.common.format != Format::Text {
            report.conceal_opaque_strings();
        }
        let view = View {
            report,
            working_directory: self.here,
            mode: self.mode,
            screen: stream.screen(),
            is_verbose: self.common.verbose,
        };
        let never_started = report.tally.files == 0 && report.findings.is_empty() && !report.errors.is_empty();
        if self.common.format != Format::Text || !never_started {
            stream.print(|out| report::write(self.common.format, &view, out))?;
        }
        print_errors(&report.errors, self.here);
        let has_diff = self.mode == Mode::Diff && report.init.is_some() && !report.changes.is_empty();
        Ok(Exit::of(report, self.common.strict).max(if has_diff { Exit::FindingsRemain } else { Exit::NothingLeft }))
    }
}
