//! Stores a request of `add` as a rule.

use std::path::Path;

use super::book::Rulebook;
use super::load::read_user_rules;
use crate::address::ResourcePattern;
use crate::disk::{Change, Disk};
use crate::fields::{Fields, Mistake};
use crate::problem::Problem;
use crate::project::Settings;
use crate::switch::{Switches, spelled};
use crate::syntax::expression::quote;
use crate::syntax::{AttrPath, Document, Text, joined};

#[derive(Debug)]
pub struct SavedRule {
    pub id: String,
    /// To the settings. It changes nothing if they have this very rule.
    pub change: Change,
}

pub struct NewRule<'a> {
    pub id: &'a str,
    pub resources: &'a [ResourcePattern],
    pub ignore: &'a [AttrPath],
    pub set: &'a Switches,
    pub reason: &'a str,
}

impl NewRule<'_> {
    fn text(&self) -> String {
        let resources: Vec<_> = self.resources.iter().map(|pattern| quote(&pattern.to_string())).collect();
        let mut lines = vec![format!("resources = [{}]", resources.join(", "))];
        if !self.ignore.is_empty() {
            lines.push(format!("ignore    = [{}]", joined(self.ignore)));
        }
        if !self.set.is_empty() {
            lines.push(format!("set       = {{ {} }}", spelled(self.set)));
        }
        lines.push(format!("reason    = {}", quote(self.reason)));
        format!("rule {} {{\n  {}\n}}\n", quote(self.id), lines.join("\n  "))
    }

    /// Into the file of `settings`, or without one into a new file at `otherwise`.
    pub fn save(&self, settings: &Settings, otherwise: &Path) -> Result<SavedRule, Problem> {
        let before = settings.path.as_deref().map(|path| Disk::default().read(path)).transpose()?;
        let mut text = before.as_deref().unwrap_or_default().to_vec();
        let newline = before.as_ref().map_or("\n", |before| before.newline_at(0));
        let block = self.text().replace('\n', newline);
        if memchr::memmem::find(&text, block.trim_end().as_bytes()).is_none() {
            self.confirm(settings)?;
            if before.as_ref().is_some_and(|before| before.len() > before.start()) {
                text.extend(newline.repeat(if text.ends_with(b"\n") { 1 } else { 2 }).bytes());
            }
            text.extend(block.bytes());
        }
        let path = settings.path.as_deref().unwrap_or(otherwise);
        // A link stays a link.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        Ok(SavedRule { id: self.id.to_owned(), change: Change::new(&path, before, Some(Text::new(text))) })
    }

    fn confirm(&self, settings: &Settings) -> Result<(), Problem> {
        let mut rules = Vec::from_iter(Rulebook::rules_of(settings)?.all().cloned());
        let document = Document::native(&Text::new(self.text()))
            .map_err(|error| Problem::new(Mistake::from_error(error.value)))?;
        let read =
            Fields::new(document.items(), &[], &["rule"]).and_then(|fields| read_user_rules(&mut rules, &fields));
        read.map_err(|mistake| Problem::new(mistake.value))
    }
}
