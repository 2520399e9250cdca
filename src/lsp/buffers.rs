//! The documents that the editor has open, and the engine's runs on them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_types::Uri;

use super::history::History;
use super::projects::Projects;
use super::protocol::{Params, span_in};
use crate::commands::EditRequest;
use crate::commands::add::Add;
use crate::commands::audit::lint_calls;
use crate::commands::check::{CheckCommand, CheckResult};
use crate::commands::ignored::{IgnoredArgument, IgnoredArguments};
use crate::config::schema::Schemas;
use crate::config::terraform::FileName;
use crate::config::terragrunt::UNIT_FILE;
use crate::engine::{Analysis, Command, Input, Log, Outcome, Proposals, Run, on_workers};
use crate::language::edit::{Splice, apply};
use crate::project::{Options, PathScope};
use crate::report::{Invocation, Report, Reported, Words};
use crate::rules::{RuleSelection, TriedRules};
use crate::system::disk::Disk;
use crate::system::text::Text;
use crate::system::uri;
use crate::write::{Mode, StaleOverrides};

pub(super) struct Buffer {
    pub uri: Uri,
    pub path: PathBuf,
    pub text: Text,
    pub version: Option<i32>,
}

pub(super) struct Buffers {
    /// By the address as the client spells it.
    pub by_uri: BTreeMap<String, Buffer>,
    /// Its disk has the buffers in place of their files.
    options: Options,
    projects: Projects,
    history: History,
    /// What the graphs do not show yet. Of many edits in a row, only the last is read.
    edited: BTreeSet<PathBuf>,
    has_disk_changed: bool,
}

impl Buffer {
    pub fn file_name(&self) -> Option<FileName> {
        FileName::parse(self.path.file_name()?.to_str()?)
    }

    pub fn directory(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn is_unit(&self) -> bool {
        self.path.ends_with(UNIT_FILE)
    }

    pub fn is_unsaved(&self) -> bool {
        Disk::default().read(&self.path).ok().is_none_or(|saved| *saved != *self.text)
    }

    /// Of any other file, only the edits that are ignored are reported.
    pub fn is_checked(&self) -> bool {
        self.file_name().is_some() || self.is_unit()
    }
}

impl Buffers {
    pub fn new(is_trusted: bool) -> Self {
        Self {
            by_uri: BTreeMap::new(),
            options: Options::from_environment(),
            projects: Projects::default(),
            history: History::new(is_trusted),
            edited: BTreeSet::new(),
            has_disk_changed: false,
        }
    }

    /// A document with no file, such as a new tab, is passed over: it belongs to no module.
    pub fn open(&mut self, params: Params) -> Option<&Buffer> {
        let document = params.text_document;
        let buffer = Buffer {
            path: PathScope::resolve(&uri::to_file(&document.uri)?).ok()?,
            text: Text::new(document.text?),
            version: document.version,
            uri: uri::made_valid(&document.uri).parse().ok()?,
        };
        self.options.disk.buffers.insert(buffer.path.clone(), buffer.text.clone());
        if self.history.follow(&buffer.path) || buffer.is_checked() {
            on_workers(|| self.projects.open(&self.options, &buffer.path));
        } else {
            self.edited.insert(buffer.path.clone());
        }
        Some(self.by_uri.entry(document.uri).insert_entry(buffer).into_mut())
    }

    pub fn change(&mut self, params: Params) {
        let Some(buffer) = self.by_uri.get_mut(&params.text_document.uri) else { return };
        buffer.version = params.text_document.version;
        for change in params.content_changes {
            let span = change.range.map_or(0..buffer.text.len(), |range| span_in(&buffer.text, range));
            buffer.text = apply(&buffer.text, vec![Splice::replace(span, change.text)]);
        }
        self.options.disk.buffers.insert(buffer.path.clone(), buffer.text.clone());
        self.edited.insert(buffer.path.clone());
    }

    pub fn close(&mut self, uri: &str) -> Option<Buffer> {
        let buffer = self.by_uri.remove(uri)?;
        self.options.disk.buffers.remove(&buffer.path);
        on_workers(|| self.projects.close(&self.options, &buffer.path));
        Some(buffer)
    }

    pub fn note_change_on_disk(&mut self) {
        self.has_disk_changed = true;
    }

    /// A commit changes no file that a client watches.
    pub fn has_head_moved(&mut self) -> bool {
        self.history.has_head_moved()
    }

    /// It has to come before `check` and `preview`.
    pub fn update_graphs(&mut self) {
        let edited = std::mem::take(&mut self.edited);
        if std::mem::take(&mut self.has_disk_changed) {
            self.history.forget_answers();
            for buffer in self.by_uri.values() {
                self.history.follow(&buffer.path);
            }
            on_workers(|| self.projects.reload(&self.options));
        } else {
            on_workers(|| edited.iter().for_each(|file| self.projects.update(&self.options, file)));
        }
    }

    /// What `tfsteady check --since HEAD` would find in this one file.
    pub fn check(&self, buffer: &Buffer) -> Report {
        let check = EditorCheck(CheckCommand { since: self.history.since.clone(), ..CheckCommand::default() });
        self.report(buffer, &RuleSelection::default(), |run| run.execute(&check))
    }

    /// What `fix` would write for each finding, and the rules that are off.
    pub fn preview(&self, buffer: &Buffer, choice: &RuleSelection, mode: Mode) -> Report {
        let since = self.history.since.without_masked_edits();
        let check = EditorCheck(CheckCommand { since, tried: TriedRules::OnAndOff, ..CheckCommand::default() });
        self.report(buffer, choice, |run| with_fixes(Run { mode, ..run }.execute(&check)))
    }

    /// What `add` would write.
    pub fn preview_adding(&self, buffer: &Buffer, request: EditRequest) -> Report {
        self.report(buffer, &RuleSelection::default(), |run| with_fixes(Add { request, ..Add::default() }.run(run)))
    }

    pub fn ignored_arguments(&self, buffer: &Buffer) -> Vec<IgnoredArgument> {
        if buffer.file_name().is_none() {
            return Vec::new();
        }
        let command = IgnoredArguments { file: &buffer.path, text: &buffer.text };
        self.with_run(buffer, &RuleSelection::default(), |run| run.execute(&command).output)
    }

    fn report<T: Reported>(
        &self,
        buffer: &Buffer,
        choice: &RuleSelection,
        execute: impl FnOnce(Run) -> Outcome<T>,
    ) -> Report {
        self.with_run(buffer, choice, |run| {
            Report::new(
                execute(run),
                Words { run, working_directory: buffer.directory(), invocation: &Invocation::default() },
            )
        })
    }

    fn with_run<T: Default>(&self, buffer: &Buffer, choice: &RuleSelection, work: impl FnOnce(Run) -> T) -> T {
        let Some(graph) = self.projects.graph(&buffer.path) else { return T::default() };
        let (input, schemas) = (Input::OpenFile(graph, &buffer.path), &Schemas::default());
        work(Run { input, options: &self.options, choice, schemas, plans: None, mode: Mode::Report, shares: false })
    }
}

fn with_fixes<T>(mut outcome: Outcome<T>) -> Outcome<T> {
    outcome.add_fixes();
    outcome
}

/// `check`, and the mistakes in `module` blocks, which are best shown while they are typed.
struct EditorCheck(CheckCommand);

impl Command for EditorCheck {
    type Output = CheckResult;

    const STALE_OVERRIDES: StaleOverrides = CheckCommand::STALE_OVERRIDES;

    fn propose(&self, analysis: &Analysis, log: &mut Log) -> (Proposals, CheckResult) {
        let (mut proposals, checked) = self.0.propose(analysis, log);
        proposals.all.extend(lint_calls(analysis, log));
        (proposals, checked)
    }

    fn takes_any_file(&self) -> bool {
        true
    }
}
