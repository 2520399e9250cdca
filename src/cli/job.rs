//! Runs the engine for a command, and prints what comes of it.

use std::path::Path;

use super::args::Common;
use super::output::{Exit, Stream, print_errors};
use crate::disk::read_stdin;
use crate::engine::{self, Mode, Request};
use crate::outcome::{Outcome, Status};
use crate::problem::Problem;
use crate::progress::Progress;
use crate::report::{self, Format, View};
use crate::workspace::Scope;

pub(super) struct Job<'a> {
    pub common: &'a Common,
    pub here: &'a Path,
    pub mode: Mode,
    pub is_audit: bool,
}

impl Job<'_> {
    pub fn run(&self, complete: impl FnOnce(Request) -> Result<Request, Problem>) -> Result<Exit, Problem> {
        let request =
            self.common.request(self.here).and_then(|request| complete(Request { mode: self.mode, ..request }));
        // A program that asked for JSON gets JSON, also about a bad argument.
        let outcome = request.map_or_else(Outcome::failed, |request| engine::run(&request, &Progress::new()));
        if self.mode != Mode::Diff {
            return self.report(&outcome, Stream::Stdout);
        }
        self.print_diff(&outcome)?;
        self.report(&outcome, Stream::Stderr)
    }

    /// `fix --stdin-filename`.
    pub fn filter(&self, file: &Path, mut request: Request) -> Result<Exit, Problem> {
        let path = Scope::resolve(file)?;
        let text = read_stdin().map_err(|error| Problem::in_file(&path, error))?;
        request.disk.buffers.insert(path.clone(), text.clone());
        let mut outcome =
            engine::run(&Request { mode: Mode::Diff, paths: vec![path.clone()], ..request }, &Progress::new());
        if self.mode == Mode::Diff {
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
            _ => self.report(&outcome, Stream::Stderr),
        }
    }

    fn print_diff(&self, outcome: &Outcome) -> Result<(), Problem> {
        Stream::Stdout
            .print(|out| outcome.changes.iter().try_for_each(|change| report::write_diff(change, self.here, out)))
    }

    fn report(&self, outcome: &Outcome, stream: Stream) -> Result<Exit, Problem> {
        let view = View {
            outcome,
            working_directory: self.here,
            is_audit: self.is_audit,
            follows_diff: self.mode == Mode::Diff,
            fix_hint: (self.mode == Mode::Report).then_some(if self.is_audit {
                "add --fix"
            } else {
                "run `fix` in place of `check`"
            }),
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
