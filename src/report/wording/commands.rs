//! The commands that a report suggests. Each carries the flags of the run.

use std::borrow::Cow;

use super::words::Words;
use crate::commands::check::plan::explained::{Command, Entries, Reach};
use crate::engine::run::Invocation;

pub fn shell_word(word: &str) -> Cow<'_, str> {
    shlex::try_quote(word).unwrap_or_default()
}

fn flag(name: &str, value: &str) -> String {
    format!("{name} {}", shell_word(value))
}

fn more_flags(command: &Command) -> Vec<String> {
    match command {
        Command::Fix | Command::Add(_) | Command::Remove(_) => Vec::new(),
        Command::Applied => vec!["--applied".to_owned()],
        Command::Select(id) => vec![flag("--select", id)],
        Command::Accept(address) => vec![flag("--accept", address)],
        Command::AcceptPaths(addresses, paths) => {
            let pairs = addresses.iter().flat_map(|address| paths.iter().map(move |path| format!("{address}:{path}")));
            pairs.map(|pair| flag("--accept", &pair)).collect()
        }
    }
}

impl Words<'_> {
    pub fn command(self, command: &Command, reach: Reach) -> String {
        match command {
            Command::Add(entries) => self.edit("add", entries, reach),
            Command::Remove(entries) => self.edit("remove", entries, reach),
            _ => {
                let Invocation { start, end, .. } = &self.request.invocation;
                [&start[..], &more_flags(command), &self.common_flags(reach), end].concat().join(" ")
            }
        }
    }

    /// The same in short, for a finding, which reads the same wherever the plan came from.
    pub fn again_with(self, command: &Command) -> String {
        let run = if self.request.invocation.is_settle { "`settle`" } else { "`fix` on this plan" };
        format!("run {run} with {}", more_flags(command).join(" "))
    }

    fn edit(self, verb: &str, Entries { resources, paths, set, file }: &Entries, reach: Reach) -> String {
        let mut words = vec![format!("tfsteady {verb}"), flag("--resource", &resources.to_string())];
        words.extend(paths.iter().map(|path| flag("--ignore", &path.to_string())));
        words.extend(set.iter().map(|(flag, value)| format!("--set {flag}{}", if *value { "" } else { "=false" })));
        if paths.is_empty() && set.is_empty() {
            words.push("--ignore ATTRIBUTE".to_owned());
        }
        words.extend(self.common_flags(reach));
        words.push(shell_word(&self.path(file)).into_owned());
        words.join(" ")
    }

    /// With the flag that it takes to reach the resource.
    fn common_flags(self, reach: Reach) -> Vec<String> {
        let mut flags = self.request.invocation.common.clone();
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
