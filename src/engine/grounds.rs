//! The lines of code that a rule's finding points at: its attribute, and its cause.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;

use super::candidate::Candidate;
use super::place::Place;
use crate::config::terraform::{FileLine, Part, sets};
use crate::language::syntax::{AttrPath, Item, Step};
use crate::rules::{Basis, Trigger};
use crate::system::text::Span;

/// What a finding rests on, as far as that is in the user's files.
#[derive(Debug, Default)]
pub struct Grounds {
    /// The first of the finding's attributes that the block sets, or the entry that the finding is about.
    pub attribute: Option<Place>,
    /// The other resources that make the rule apply, each with its address.
    pub resources: Vec<(String, FileLine)>,
    /// The block's own arguments that do, apart from those that the finding is about.
    pub arguments: Vec<(String, FileLine)>,
    /// Where the values are written, if that is in another file.
    pub values: Vec<FileLine>,
}

impl<'a> Candidate<'_, 'a> {
    /// For a finding on `paths`, which comes from hits with these bases.
    pub fn grounds<'b>(self, paths: &[AttrPath], bases: impl Iterator<Item = &'b Arc<Basis>>) -> Grounds {
        let (bases, focus): (Vec<_>, _) = (bases.collect(), self.analysis().focus);
        let mut grounds =
            Grounds { attribute: paths.iter().find_map(|path| self.place_of_path(path)), ..Grounds::default() };
        for trigger in bases.iter().flat_map(|basis| &basis.triggers).collect::<IndexSet<_>>() {
            match trigger {
                Trigger::Resource(address, at) if focus.is_users_file(&at.file) => {
                    grounds.resources.push((address.to_string(), at.clone()));
                }
                Trigger::Argument(path)
                    if !paths.iter().any(|own| own.overlaps(path))
                        && let Some(Place { file, location }) = self.place_of_path(path) =>
                {
                    grounds.arguments.push((path.to_string(), FileLine { file, line: location.line }));
                }
                _ => {}
            }
        }
        let values: BTreeSet<_> = bases.iter().flat_map(|basis| &basis.sources).collect();
        let is_other = |at: &&FileLine| at.file != self.resource.first.file.path && focus.is_users_file(&at.file);
        grounds.values = values.into_iter().filter(is_other).cloned().collect();
        grounds
    }

    /// For a finding about a list: the last entry for `path`, or without one the list in force.
    pub fn grounds_in_list(self, path: Option<&AttrPath>) -> Grounds {
        let span = |part: Part<'a>| match path {
            Some(path) => {
                part.list().entries().iter().rfind(|entry| entry.path == *path).map(|entry| entry.span.clone())
            }
            None => part.block().blocks("lifecycle").find_map(|block| block.argument("ignore_changes")).map(Item::span),
        };
        let attribute = self.resource.parts().rev().find_map(|part| Some(self.view.place(part, &span(part)?)));
        Grounds { attribute, ..Grounds::default() }
    }

    /// `None` if the block does not set the attribute, or if its text is not the user's to read.
    fn place_of_path(self, path: &AttrPath) -> Option<Place> {
        let written = |part: Part<'a>| Some((part, part.block().children().find(|item| sets(*item, path.root()))?));
        let (part, item) = self.resource.parts().rev().find_map(written)?;
        let is_shown = self.view.file(part).member.reported_at.as_ref().is_none_or(|at| at.is_heredoc);
        is_shown.then(|| self.view.place(part, &innermost(item, &path.steps()[1..])))
    }
}

/// As much of the rest of a path as is written out inside the item.
fn innermost(item: Item, steps: &[Step]) -> Span {
    let own = if item.is_block() { item.header() } else { item.span() };
    match steps {
        [Step::Index(_), rest @ ..] if item.is_block() => innermost(item, rest),
        [Step::Attr(name), rest @ ..] if item.is_block() => {
            let body = item.blocks("content").next().filter(|_| item.is_named("dynamic")).unwrap_or(item);
            body.children().find(|child| sets(*child, name)).map_or(own, |child| innermost(child, rest))
        }
        [Step::Attr(key) | Step::Key(key), ..] if !item.is_block() => line_of_key(item, key).unwrap_or(own),
        _ => own,
    }
}

/// The line of an argument's value that starts with this key of a map.
fn line_of_key(argument: Item, key: &str) -> Option<Span> {
    let mut end = argument.body().start;
    argument.body_bytes().split_inclusive(|&byte| byte == b'\n').find_map(|line| {
        end += line.len();
        let text = line.trim_ascii_start();
        let unquoted = text.strip_prefix(b"\"").unwrap_or(text).strip_prefix(key.as_bytes())?;
        let rest = unquoted.strip_prefix(b"\"").unwrap_or(unquoted).trim_ascii_start();
        matches!(rest, [b'=' | b':', ..]).then(|| end - text.len()..end)
    })
}
