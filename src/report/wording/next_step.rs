//! What to do next: to let a run examine more, or after one that found nothing.

use std::collections::BTreeMap;

use super::words::Words;
use crate::commands::check::NextSteps;
use crate::engine::Needs;
use crate::language::syntax::expression::quote;
use crate::project::CONFIG_FILE;
use crate::report::model::{NextStep, Offer};

impl Words<'_> {
    /// The steps that fit the project. The last one fits all.
    pub(super) fn hints(self, NextSteps { has_habits, has_imports, is_one_directory }: NextSteps) -> Vec<Offer> {
        let offer = |purpose, start: &str| {
            Offer::new(
                purpose,
                if is_one_directory { self.on_same_paths(&[start.to_owned()]) } else { start.to_owned() },
            )
        };
        let imports = has_imports.then(|| self.audit_of_imports());
        let habits =
            has_habits.then(|| offer("To ask of new resources what most of yours ignore already", "tfsteady init"));
        imports
            .into_iter()
            .chain(habits)
            .chain([offer("To explain a plan that has changes you did not ask for", "tfsteady settle")])
            .collect()
    }

    pub(super) fn audit_of_imports(self) -> Offer {
        let purpose = "To see which imported values the code leaves out";
        match &self.invocation.audit[..] {
            [] => Offer::new(
                format!("{purpose}, in the folder where you plan"),
                "terraform plan -out=tfplan && terraform show -json tfplan | tfsteady audit --plan -",
            ),
            start => Offer::new(purpose, self.on_same_paths(start)),
        }
    }

    pub(super) fn next_step(self, Needs { variables, sources }: &Needs) -> Option<NextStep> {
        let sources = &sources.values().cloned().collect::<BTreeMap<_, _>>();
        let total = |counts: &BTreeMap<String, usize>| counts.values().sum::<usize>();
        if total(variables) > total(sources) {
            let sentence = format!(
                "Next step: to examine {} of the above, add this to {CONFIG_FILE} and fill in your values. For a secret, any text will do.",
                total(variables)
            );
            return Some(NextStep {
                sentence,
                lines: setting("env", variables.keys().map(|name| (quote(name), "VALUE".to_owned()))),
            });
        }
        sources.keys().next()?;
        let (count, has_fetched) = (total(sources), self.run.options.code_locations.fetch_timeout.is_some());
        let start = if has_fetched { "clone the code" } else { "run again with --fetch. Or clone the code" };
        let sentence = format!("Next step: to examine {count} of the above, {start} and add this to {CONFIG_FILE}:");
        let checkout = |source: &String| (quote(source), format!("../{}", folder_for(source)));
        Some(NextStep { sentence, lines: setting("source_map", sources.keys().map(checkout)) })
    }
}

/// The folder that `git clone` would make.
fn folder_for(source: &str) -> String {
    let parts: Vec<_> = source.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']).collect();
    match parts[..] {
        [provider, name, ..] if source.starts_with("tfr://") => format!("terraform-{provider}-{name}"),
        _ => parts.first().copied().unwrap_or_default().to_owned(),
    }
}

fn setting(name: &str, pairs: impl Iterator<Item = (String, String)> + Clone) -> Vec<String> {
    let width = pairs.clone().map(|(key, _)| key.chars().count()).max().unwrap_or_default();
    let members = pairs.map(|(key, value)| format!("  {key:width$} = {}", quote(&value)));
    [format!("{name} = {{")].into_iter().chain(members).chain(["}".to_owned()]).collect()
}
