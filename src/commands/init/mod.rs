//! `init`: writes a first `.tfsteady.hcl`, with rules for what the project's resources usually ignore.

mod habit;
mod habits;
mod settings;
mod survey;

use std::path::PathBuf;

use crate::config::overrides::OverrideFile;
use crate::engine::{Analysis, Command, Log, Outcome, Proposals, Run, Undeclared, each_resource};
use crate::system::disk::FileChange;
use crate::write::StaleOverrides;

pub use habit::Habit;
pub(super) use survey::has_habits;

#[derive(Debug)]
pub struct Init {
    /// The settings that are to be written.
    pub file: PathBuf,
    /// Those that hold there now, which the new ones have to extend.
    pub outer: Option<PathBuf>,
    /// Globs from the file's directory.
    pub excludes: Vec<String>,
}

/// What `init` returns.
#[derive(Debug, Default)]
pub struct NewSettings {
    pub file: PathBuf,
    /// Each becomes one rule.
    pub habits: Vec<Habit>,
}

impl Init {
    pub fn run(&self, run: Run) -> Outcome<NewSettings> {
        run.execute(self).map(|habits| NewSettings { file: self.file.clone(), habits })
    }
}

impl Command for Init {
    type Output = Vec<Habit>;

    const STALE_OVERRIDES: StaleOverrides = StaleOverrides::Leave;

    fn propose(&self, analysis: &Analysis, log: &mut Log) -> (Proposals, Vec<Habit>) {
        let (proposals, surveyed) =
            each_resource(analysis, Undeclared::Include, log, |candidate, surveyed: &mut Vec<_>, _| {
                // The new rules do not reach a folder that has settings of its own.
                if analysis.focus.settings(candidate.view.id).path == self.outer {
                    surveyed.extend(survey::surveyed_resource(candidate, |_| true));
                }
                Vec::new()
            });
        let surveyed: Vec<_> = surveyed.into_iter().flatten().collect();
        (proposals, habits::find(&surveyed, |id| analysis.rulebook.rules.iter().any(|rule| rule.id == id)))
    }

    fn can_work_from(&self, _: &[&OverrideFile], _: bool) -> bool {
        false
    }

    fn settings_change(&self, habits: &Vec<Habit>, _: &Log) -> Option<FileChange> {
        settings::first_settings(&self.file, self.outer.as_deref(), &self.excludes, habits)
    }
}
