//! What a command is run on.

use std::path::{Path, PathBuf};

use crate::config::schema::Schemas;
use crate::plan::Plans;
use crate::project::{Graph, Options};
use crate::rules::RuleSelection;
use crate::write::Mode;

/// The project, the rules that are chosen, any plans, and how far to go.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub input: Input<'a>,
    pub options: &'a Options,
    pub choice: &'a RuleSelection,
    pub schemas: &'a Schemas,
    pub plans: Option<&'a Plans>,
    pub mode: Mode,
    /// Whether units that need the same override get one block between them.
    pub shares: bool,
}

impl Run<'_> {
    /// Whether it has a plan for each of several roots, so that a printed address needs `DIR//`.
    pub fn has_folder_of_plans(self) -> bool {
        self.plans.is_some_and(|plans| plans.is_folder)
    }
}

#[derive(Clone, Copy)]
pub enum Input<'a> {
    /// The PATHs of a command line. Their project is read from the disk.
    Paths(&'a [PathBuf]),
    /// One file of a project that has been read already.
    OpenFile(&'a Graph, &'a Path),
}
