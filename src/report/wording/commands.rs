//! The commands that a report suggests. Each carries the flags of the run.

use std::borrow::Cow;

use super::words::{Invocation, Words};
use crate::engine::{Reach, SuggestedCommand, SuggestedEdit};
use crate::language::lifecycle::Lifecycle;
use crate::plan::ChangePattern;
use crate::report::model::Offer;

pub fn shell_word(word: &str) -> Cow<'_, str> {
    shlex::try_quote(word).unwrap_or_default()
}

fn flag(name: &str, value: &str) -> String {
    format!("{name} {}", shell_word(value))
}

impl Words<'_> {
    /// `reach` is for a command that repeats the run's own.
    pub(super) fn command(self, command: &SuggestedCommand, reach: Reach) -> String {
        match command {
            SuggestedCommand::Add(edit) => self.edit("add", edit),
            SuggestedCommand::Remove(edit) => self.edit("remove", edit),
            SuggestedCommand::Replace { wrong, right } => {
                format!("{} && {}", self.edit("add", right), self.edit("remove", wrong))
            }
            SuggestedCommand::AuditFix(path) => {
                let path = shell_word(&self.path(path)).into_owned();
                [vec!["tfsteady audit --fix".to_owned()], self.common_flags(Reach::Plain), vec![path]]
                    .concat()
                    .join(" ")
            }
            SuggestedCommand::AddTag(key, paths) => {
                let paths = paths.iter().map(|path| shell_word(&self.path(path)).into_owned()).collect();
                [vec!["tfsteady add".to_owned(), flag("--tag", key)], self.common_flags(Reach::Plain), paths]
                    .concat()
                    .join(" ")
            }
            _ => {
                let Invocation { start, accepting, adopting, end, .. } = self.invocation;
                let answers = match command {
                    SuggestedCommand::Accept(_) | SuggestedCommand::AcceptPaths(..) => accepting.clone(),
                    SuggestedCommand::Adopt(_) => adopting.clone(),
                    _ => [&accepting[..], adopting].concat(),
                };
                [&start[..], &answers, &self.more_flags(command), &self.common_flags(reach), end].concat().join(" ")
            }
        }
    }

    /// Another command, with the run's PATHs and the flags that every command takes.
    pub(super) fn on_same_paths(self, start: &[String]) -> String {
        [start, &self.invocation.common, &self.invocation.end].concat().join(" ")
    }

    /// The offer of a finding. Its sentence reads the same wherever the plan came from.
    pub(super) fn offer(self, purpose: String, command: &SuggestedCommand) -> Offer {
        let mut offer = Offer::new(purpose, self.command(command, Reach::Plain));
        let flags = self.more_flags(command);
        if !flags.is_empty() {
            let run = if self.invocation.is_settle { "`settle`" } else { "`fix` on this plan" };
            offer.sentence = format!("{}, run {run} with {}", offer.purpose, flags.join(" "));
        }
        offer
    }

    pub(super) fn more_flags(self, command: &SuggestedCommand) -> Vec<String> {
        let naming = |name, pattern: &ChangePattern| flag(name, &pattern.spelled(self.working_directory));
        match command {
            SuggestedCommand::Fix
            | SuggestedCommand::AddTag(..)
            | SuggestedCommand::Add(_)
            | SuggestedCommand::Remove(_)
            | SuggestedCommand::Replace { .. }
            | SuggestedCommand::AuditFix(_) => Vec::new(),
            SuggestedCommand::Applied => vec!["--applied".to_owned()],
            SuggestedCommand::Select(id) => vec![flag("--select", id)],
            SuggestedCommand::Accept(address) => vec![naming("--accept", &address.pattern(None))],
            SuggestedCommand::Adopt(patterns) => patterns.iter().map(|each| naming("--adopt", each)).collect(),
            SuggestedCommand::AcceptPaths(addresses, paths) => {
                let pairs = addresses.iter().flat_map(|address| paths.iter().map(|path| address.pattern(Some(path))));
                pairs.map(|pair| naming("--accept", &pair)).collect()
            }
        }
    }

    fn edit(self, verb: &str, edit: &SuggestedEdit) -> String {
        let SuggestedEdit { resources, lifecycle: Lifecycle { paths, set }, file, reach } = edit;
        let mut words = vec![format!("tfsteady {verb}"), flag("--resource", &resources.to_string())];
        words.extend(paths.iter().map(|path| flag("--ignore", &path.to_string())));
        words.extend(set.iter().map(|(flag, value)| format!("--set {flag}{}", if *value { "" } else { "=false" })));
        if paths.is_empty() && set.is_empty() {
            words.push("--ignore ATTRIBUTE".to_owned());
        }
        words.extend(self.common_flags(*reach));
        words.push(shell_word(&self.path(file)).into_owned());
        words.join(" ")
    }

    /// With the flag that it takes to reach the resource.
    fn common_flags(self, reach: Reach) -> Vec<String> {
        let mut flags = self.invocation.common.clone();
        let needed: &[&str] = match reach {
            Reach::Plain => &[],
            Reach::Installed => &["--installed"],
            Reach::Vendored => &["--vendor"],
            Reach::Downloaded => &["--vendor", "--fetch"],
            Reach::Override => &["--override"],
        };
        for &flag in needed {
            if !flags.iter().any(|present| present == flag) {
                flags.push(flag.to_owned());
            }
        }
        flags
    }
}
