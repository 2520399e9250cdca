//! The commands that a report suggests.

use std::borrow::Cow;

use super::words::Words;
use crate::analyze::{Command, Reach};
use crate::disk::is_stdin;

pub(super) fn shell_word(word: &str) -> Cow<'_, str> {
    shlex::try_quote(word).unwrap_or_default()
}

impl Words<'_> {
    pub fn command(self, command: &Command, reach: Reach) -> String {
        match command {
            Command::Fix => self.fix(&[], reach),
            Command::Select(id) => self.fix(&["--select", id], reach),
            Command::Accept(address) => self.fix(&["--accept", address], reach),
            Command::Add { address, path, file } => self.line(
                &["add", "--resource", &address.to_string(), "--ignore", &path.to_string()],
                reach,
                &self.path(file),
            ),
        }
    }

    /// The command of this run, as `fix` and with more flags.
    fn fix(self, flags: &[&str], reach: Reach) -> String {
        let root = self.request.paths.first().map(|path| path.to_string_lossy()).unwrap_or_default();
        let plan = self.request.plan.as_ref().map(|plan| plan.path.clone()).unwrap_or_default();
        let line = self.line(&[&["fix", "--plan", &plan.to_string_lossy()], flags].concat(), reach, &root);
        if is_stdin(&plan) { format!("terraform show -json tfplan | {line}") } else { line }
    }

    /// With the flags that it takes to reach the resource.
    fn line(self, words: &[&str], reach: Reach, path: &str) -> String {
        let options = &self.request.options;
        let mut words = [&["tfsteady"], words].concat();
        words.extend((reach == Reach::Installed).then_some("--installed"));
        words.extend((options.overrides_local_modules || reach == Reach::Override).then_some("--override"));
        words.extend(options.fetch_timeout.map(|_| "--fetch"));
        words.extend((path != ".").then_some(path));
        words.into_iter().map(shell_word).collect::<Vec<_>>().join(" ")
    }
}
