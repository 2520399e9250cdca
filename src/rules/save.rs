//! Writes a rule into the settings, for `add --save` and `init`.

use std::path::Path;

use super::book::Rulebook;
use super::load::read_user_rules;
use crate::language::edit::aligned;
use crate::language::fields::{Fields, Mistake};
use crate::language::lifecycle::{Lifecycle, spelled};
use crate::language::syntax::expression::quote;
use crate::language::syntax::{Document, Item};
use crate::project::Settings;
use crate::system::disk::{Disk, FileChange};
use crate::system::paths::RealPath;
use crate::system::problem::Problem;
use crate::system::text::Text;

#[derive(Debug)]
pub struct SavedRule {
    pub id: String,
    /// The change to the settings. It changes nothing if they have this very rule.
    pub change: FileChange,
}

/// A list that would be longer than this on one line gets a line for each element.
const WIDTH: usize = 100;

pub struct NewRule<'a> {
    pub id: &'a str,
    pub is_sensitive: bool,
    pub resources: Vec<ListElement>,
    /// The text of a condition.
    pub when: Option<&'a str>,
    pub lifecycle: &'a Lifecycle,
    pub reason: &'a str,
    pub except: Vec<String>,
}

/// An element of a list as HCL, and a comment to follow it.
pub struct ListElement(pub String, pub Option<String>);

impl ListElement {
    pub fn string(text: &str) -> Self {
        Self(quote(text), None)
    }
}

/// `indent` is that of the argument.
pub fn list_argument(indent: &str, name: &str, elements: &[ListElement]) -> String {
    let short =
        format!("{indent}{name} = [{}]\n", elements.iter().map(|each| each.0.as_str()).collect::<Vec<_>>().join(", "));
    if short.len() <= WIDTH && elements.iter().all(|each| each.1.is_none()) {
        return short;
    }
    let line = |ListElement(text, comment): &ListElement| {
        format!("{indent}  {text},{}\n", comment.as_ref().map(|comment| format!(" # {comment}")).unwrap_or_default())
    };
    format!("{indent}{name} = [\n{}{indent}]\n", elements.iter().map(line).collect::<String>())
}

impl NewRule<'_> {
    pub fn text(&self) -> String {
        let mut text = format!("rule {} {{\n", quote(self.id));
        if self.is_sensitive {
            text += "  level = \"sensitive\"\n";
        }
        text += &list_argument("  ", "resources", &self.resources);
        if let Some(condition) = self.when {
            text += &format!("  when = {condition}\n");
        }
        if !self.lifecycle.paths.is_empty() {
            text += &list_argument(
                "  ",
                "ignore",
                &self.lifecycle.paths.iter().map(|path| ListElement(path.to_string(), None)).collect::<Vec<_>>(),
            );
        }
        if !self.lifecycle.set.is_empty() {
            text += &format!("  set = {{ {} }}\n", spelled(&self.lifecycle.set));
        }
        text += &format!("  reason = {}\n", quote(self.reason));
        if !self.except.is_empty() {
            text += &list_argument(
                "  ",
                "except",
                &self.except.iter().map(|each| ListElement::string(each)).collect::<Vec<_>>(),
            );
        }
        aligned(&Text::new(text + "}\n")).whole().into_owned()
    }

    /// Appends the rule to the file of `settings`, or without one to a new file at `otherwise`.
    pub fn save(&self, settings: &Settings, otherwise: &Path) -> Result<SavedRule, Problem> {
        let before = settings.path.as_deref().map(|path| Disk::default().read(path)).transpose()?;
        let mut text = before.as_deref().unwrap_or_default().to_vec();
        let newline = before.as_ref().map_or("\n", |before| before.newline_at(0));
        let block = self.text().replace('\n', newline);
        let document = before.as_ref().and_then(|before| Document::native(before).ok());
        let is_it = |rule: Item| rule.document.text[rule.span()] == *block.trim_end().as_bytes();
        if !document.iter().flat_map(|document| document.blocks("rule")).any(is_it) {
            self.confirm(settings)?;
            if before.as_ref().is_some_and(|before| before.len() > before.start()) {
                text.extend(newline.repeat(if text.ends_with(b"\n") { 1 } else { 2 }).bytes());
            }
            text.extend(block.bytes());
        }
        let path = settings.path.as_deref().unwrap_or(otherwise);
        // A link stays a link.
        let path = path.real_path().unwrap_or_else(|_| path.to_owned());
        Ok(SavedRule { id: self.id.to_owned(), change: FileChange::new(&path, before, Some(Text::new(text))) })
    }

    fn confirm(&self, settings: &Settings) -> Result<(), Problem> {
        let mut rules: Vec<_> = Rulebook::rules_of(settings)?.all().cloned().collect();
        let document = Document::native(&Text::new(self.text()))
            .map_err(|error| Problem::new(Mistake::from_error(error.value)))?;
        let read = Fields::new(document.items(), &[], &["rule"])
            .and_then(|fields| read_user_rules(&mut rules, &fields, Path::new("")));
        read.map_err(|mistake| Problem::new(mistake.value))
    }
}
