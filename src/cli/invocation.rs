//! The run's own arguments as words for a shell, for the commands that a report suggests.

use std::path::Path;

use super::args::{Common, Comparisons, Drift, FETCH_SECONDS, JOBS, SettleArguments};
use crate::config::terragrunt::UNIT_FILE;
use crate::language::secrets::{hide_opaque, is_secret_name, redact, secret_value_start};
use crate::plan::Plans;
use crate::report::{Invocation, shell_word};
use crate::system::paths::is_stdin;

#[derive(Default)]
struct Line(Vec<String>);

impl Line {
    fn word(&mut self, word: &str) -> &mut Self {
        self.0.push(shell_word(word).into_owned());
        self
    }

    fn flag_if(&mut self, flag: &str, is_on: bool) -> &mut Self {
        if is_on { self.word(flag) } else { self }
    }

    fn each(&mut self, flag: &str, values: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Self {
        values.into_iter().fold(self, |line, value| line.word(flag).word(value.as_ref()))
    }

    fn path(&mut self, flag: &str, path: Option<&Path>) -> &mut Self {
        self.each(flag, path.map(Path::to_string_lossy))
    }

    /// `NAME=VALUE`. A report may end up in a pull request, so a secret is taken from the shell's variable of its name.
    fn assignment(&mut self, name: &str, value: &str, may_be_shown: bool) -> &mut Self {
        let is_harmless = secret_value_start(value).is_none() && hide_opaque(&redact(value)) == value;
        if may_be_shown && !is_secret_name(name) && is_harmless {
            return self.word(&format!("{name}={value}"));
        }
        let mut variable = name.replace(|each: char| !each.is_ascii_alphanumeric(), "_");
        if !variable.starts_with(|first: char| first.is_ascii_alphabetic()) {
            variable.insert(0, '_');
        }
        self.0.push(if variable == name {
            format!("\"{name}=${{{name}:?}}\"")
        } else {
            format!("{}=\"${{{variable}:?}}\"", shell_word(name))
        });
        self
    }

    /// What follows `-var`.
    fn variable(&mut self, text: &str, plans: Option<&Plans>) -> &mut Self {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        let all = plans.map_or(&[][..], |plans| &plans.each);
        let may_be_shown = !all.is_empty() && all.iter().all(|plan| plan.may_show_variable(name));
        self.word("-var").assignment(name, value, may_be_shown)
    }

    /// Only Terragrunt can show a unit's plan, and it runs Terraform in another folder.
    fn pipe_from_show(&mut self, root: &Path) {
        if root.join(UNIT_FILE).is_file() {
            self.word("terragrunt").word("show").path("--working-dir", (root != Path::new(".")).then_some(root));
            self.0.push("-json \"$PWD/tfplan\" |".to_owned());
        } else {
            self.0.push("terraform show -json tfplan |".to_owned());
        }
    }

    fn drift(&mut self, drift: &Drift) -> &mut Self {
        self.each("--select", &drift.select).each("--disable", &drift.disable);
        self.flag_if("--applied", drift.applied)
    }
}

impl Drift {
    fn answers(&self, rest: Invocation) -> Invocation {
        let (mut accepting, mut adopting) = (Line::default(), Line::default());
        accepting.each("--accept", &self.accept).each("--reason", &self.reason);
        adopting.each("--adopt", &self.adopt);
        Invocation { accepting: accepting.0, adopting: adopting.0, ..rest }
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
            .flag_if("--installed", self.installed)
            .flag_if("--vendor", self.vendor)
            .flag_if("--shared", self.shared)
            .flag_if("--override", self.override_local)
            .flag_if("--fetch", self.fetch);
        common.each("--fetch-timeout", (self.fetch_timeout != FETCH_SECONDS).then(|| self.fetch_timeout.to_string()));
        common.each(
            "--source-map",
            self.source_map.iter().map(|map| format!("{}={}", redact(&map.repository), map.directory.display())),
        );
        for (name, value) in &self.env {
            common.word("--env").assignment(name, value, true);
        }
        for path in self.paths.iter().filter(|path| self.paths.len() > 1 || *path != Path::new(".")) {
            end.word(&path.to_string_lossy());
        }
        Invocation { common: common.0, end: end.0, ..Invocation::default() }
    }
}

fn on_plan(command: &str, plan: Option<&Path>, common: &Common) -> Line {
    let mut start = Line::default();
    if plan.is_some_and(is_stdin) {
        start.pipe_from_show(common.paths.first().map_or(Path::new("."), |path| path.as_path()));
    }
    start.word("tfsteady").word(command).path("--plan", plan);
    start
}

pub(super) fn of_fix(drift: &Drift, against: &Comparisons, common: &Common) -> Invocation {
    let mut start = on_plan("fix", against.plan.as_deref(), common);
    start.each("--since", &against.since).drift(drift);
    let audit = against.plan.as_deref().map(|plan| on_plan("audit", Some(plan), common).0).unwrap_or_default();
    drift.answers(Invocation { start: start.0, audit, ..common.invocation() })
}

pub(super) fn of_audit(disabled: &[String], plan: Option<&Path>, common: &Common) -> Invocation {
    let mut audit = Line::default();
    audit.word("tfsteady").word("audit").word("--fix").each("--disable", disabled);
    Invocation { start: on_plan("fix", plan, common).0, audit: audit.0, ..common.invocation() }
}

/// Only the plan can tell that the value of a `-var` is no secret.
pub(super) fn of_settle(settle: &SettleArguments, common: Invocation, plans: Option<&Plans>) -> Invocation {
    let (mut start, mut end) = (Line::default(), Line(common.end.clone()));
    start.word("tfsteady").word("settle").path("--tool", settle.tool.as_deref());
    start.each("--jobs", (settle.jobs != JOBS).then(|| settle.jobs.to_string())).drift(&settle.drift);
    end.flag_if("--", !settle.plan_arguments.is_empty());
    let mut arguments = settle.plan_arguments.iter();
    while let Some(argument) = arguments.next() {
        let flag = argument.trim_start_matches('-');
        if let Some(text) = flag.strip_prefix("var=") {
            end.variable(text, plans);
        } else if flag == "var"
            && let Some(text) = arguments.next()
        {
            end.variable(text, plans);
        } else if let Some((name, value)) = argument.split_once('=') {
            end.assignment(name, value, true);
        } else {
            end.word(argument);
        }
    }
    settle.drift.answers(Invocation { start: start.0, end: end.0, is_settle: true, ..common })
}
