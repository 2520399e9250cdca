//! Runs the tool's commands for one root, and shows them while they run.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::Command;
use std::sync::Once;

use console::strip_ansi_codes;
use tempfile::TempDir;

use super::error::ToolError;
use crate::language::secrets::mask_output;
use crate::system::disk::{Interrupts, read_dump};
use crate::system::process::{self, Ending};
use crate::system::progress::Waiting;

/// What the commands that run at once share: one progress display, and the Ctrl-C that stops them.
pub(super) struct RunningCommands<'a> {
    pub interrupts: &'a Interrupts,
    pub waiting: Waiting,
    stopping: Once,
}

/// A private folder for what the tool writes, which holds secrets. It is gone before a Ctrl-C takes effect.
pub(super) struct Session<'a> {
    folder: TempDir,
    running: &'a RunningCommands<'a>,
    /// Where the commands run, if there are several roots.
    place: Option<String>,
}

impl<'a> RunningCommands<'a> {
    pub fn new(interrupts: &'a Interrupts, waiting: Waiting) -> Self {
        Self { interrupts, waiting, stopping: Once::new() }
    }

    fn tick(&self, name: &str) {
        if self.interrupts.has_arrived() {
            let line = format!("Waiting for {name} to stop and release the state. Press Ctrl-C again to force it.");
            self.stopping.call_once(|| self.waiting.say(&line));
        }
        self.waiting.tick();
    }
}

impl<'a> Session<'a> {
    pub fn new(running: &'a RunningCommands<'a>, place: Option<String>) -> Result<Self, ToolError> {
        if running.interrupts.has_arrived() {
            return Err(ToolError::Interrupted);
        }
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        Ok(Self { folder: builder.prefix("tfsteady-").tempdir()?, running, place })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// What the program answers, which is nothing if it fails.
    pub fn ask(&self, command: Command) -> Result<String, ToolError> {
        match self.run(command, None) {
            Err(ToolError::Failed { .. }) => Ok(String::new()),
            other => other.map(|output| String::from_utf8_lossy(&output).into_owned()),
        }
    }

    /// Returns its standard output. A command with a `title` is shown while it runs.
    pub fn run(&self, mut command: Command, title: Option<&str>) -> Result<Vec<u8>, ToolError> {
        let name = name_of(command.get_program());
        let (stdout, stderr) = (self.folder().join("stdout"), self.folder().join("stderr"));
        command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);

        let shown = format!("{name} {}", title.unwrap_or_default());
        let mut run = || process::run(&mut command, None, self.running.interrupts, || self.running.tick(&name));
        let ending = match (title, &self.place) {
            (None, _) => run(),
            (Some(_), None) => self.running.waiting.running(&shown, run),
            (Some(_), Some(place)) => self.running.waiting.running(&format!("{shown} in {place}"), run),
        };
        match ending.map_err(|error| ToolError::Start(name.clone(), error))? {
            Ending::Exited(status) if status.success() => Ok(read_dump(&stdout).map_err(io::Error::other)?),
            Ending::Exited(_) => {
                // Standard output holds the plan's values, so only the errors are passed on.
                let errors = mask_output(&strip_ansi_codes(&String::from_utf8_lossy(&fs::read(stderr)?)));
                Err(ToolError::Failed { command: shown, errors })
            }
            Ending::Interrupted | Ending::TimedOut => Err(ToolError::Interrupted),
        }
    }
}

pub(super) fn name_of(program: &OsStr) -> String {
    Path::new(program).file_name().unwrap_or_default().to_string_lossy().into_owned()
}
