//! The run's own arguments as words for a shell, for the commands that a report suggests.

use std::path::Path;

use super::args::{Common, Drift, FETCH_SECONDS, Settle};
use crate::disk::is_stdin;
use crate::engine::Invocation;
use crate::report::shell_word;
use crate::secrets::is_secret_name;

#[derive(Default)]
struct Line(Vec<String>);

impl Line {
    fn word(&mut self, word: &str) -> &mut Self {
        self.0.push(shell_word(word).into_owned());
        self
    }

    fn switch(&mut self, flag: &str, is_on: bool) -> &mut Self {
        if is_on { self.word(flag) } else { self }
    }

    fn each(&mut self, flag: &str, values: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Self {
        values.into_iter().fold(self, |line, value| line.word(flag).word(value.as_ref()))
    }

    fn path(&mut self, flag: &str, path: Option<&Path>) -> &mut Self {
        self.each(flag, path.map(Path::to_string_lossy))
    }

    /// A report may end up in a pull request, so a secret is taken from the shell's variable of its name.
    fn assignment(&mut self, text: &str) -> &mut Self {
        let mut names = text.match_indices('=').map(|(at, _)| (at, text[..at].rsplit('=').next().unwrap_or_default()));
        let Some((at, name)) = names.find(|(_, name)| is_secret_name(name)) else { return self.word(text) };
        let variable = name.replace(|each: char| !each.is_ascii_alphanumeric(), "_");
        self.0.push(format!("{}\"${{{variable}:?}}\"", shell_word(&text[..=at])));
        self
    }

    fn drift(&mut self, drift: &Drift) -> &mut Self {
        self.each("--select", &drift.select).each("--disable", &drift.disable);
        self.switch("--applied", drift.applied).each("--accept", &drift.accept)
    }
}

impl Common {
    pub(super) fn invocation(&self) -> Invocation {
        let (mut common, mut end) = (Line::default(), Line::default());
        common
            .path("--config", self.config.as_deref())
            .path("--schema", self.schema.as_deref())
            .each("--exclude", &self.exclude);
        common
            .switch("--installed", self.installed)
            .switch("--vendor", self.vendor)
            .switch("--shared", self.shared)
            .switch("--override", self.override_local)
            .switch("--fetch", self.fetch);
        common.each("--fetch-timeout", (self.fetch_timeout != FETCH_SECONDS).then(|| self.fetch_timeout.to_string()));
        common.each(
            "--source-map",
            self.source_map.iter().map(|map| format!("{}={}", map.repository, map.directory.display())),
        );
        for (name, value) in &self.env {
            common.word("--env").assignment(&format!("{name}={value}"));
        }
        for path in self.paths.iter().filter(|path| self.paths.len() > 1 || *path != Path::new(".")) {
            end.word(&path.to_string_lossy());
        }
        Invocation { common: common.0, end: end.0, ..Invocation::default() }
    }
}

pub(super) fn of_fix(drift: &Drift, plan: Option<&Path>, common: Invocation) -> Invocation {
    let mut start = Line::default();
    if plan.is_some_and(is_stdin) {
        start.0.push("terraform show -json tfplan |".to_owned());
    }
    start.word("tfsteady").word("fix").path("--plan", plan).drift(drift);
    Invocation { start: start.0, ..common }
}

pub(super) fn of_settle(settle: &Settle, common: Invocation) -> Invocation {
    let (mut start, mut end) = (Line::default(), Line(common.end));
    start.word("tfsteady").word("settle").path("--tool", settle.tool.as_deref()).drift(&settle.drift);
    end.switch("--", !settle.plan_arguments.is_empty());
    for argument in &settle.plan_arguments {
        end.assignment(argument);
    }
    Invocation { start: start.0, common: common.common, end: end.0, is_settle: true }
}
