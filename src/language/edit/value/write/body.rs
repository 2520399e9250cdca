//! Adds and takes out the arguments and the nested blocks of a block or a file in native syntax.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::ValueWriter;
use super::print::{Printer, is_identifier};
use crate::language::edit::align::aligned;
use crate::language::edit::error::Unwritable;
use crate::language::edit::layout::{first_break, item_span, line_end, open_braces};
use crate::language::edit::splice::Splice;
use crate::language::edit::value::heredoc::ends_in_heredoc;
use crate::language::edit::value::node::{MemberKey, NodeKind, Notation, Refusable, ValueNode};
use crate::language::edit::value::target::NodeEdit;
use crate::language::syntax::{Kind, Lexer};
use crate::system::text::{Span, Text};

/// By convention these come last in a block, so new items go before them.
const LAST_ITEMS: [&str; 4] = ["depends_on", "lifecycle", "provisioner", "connection"];

type NewItem<'a> = (&'a MemberKey, &'a NodeEdit);

impl ValueWriter<'_> {
    pub fn change_body(&mut self, body: &ValueNode, removed: &BTreeSet<usize>, added: &[NewItem]) -> Refusable<()> {
        if self.is_dry_run || removed.is_empty() && added.is_empty() {
            return self.items(body, added, "\n").map(drop);
        }
        let (text, is_file) = (self.text, body.key.is_none());
        let first_item = body.children.first().map(|child| child.lead.start);
        let is_one_line = !is_file && first_break(text, body.span.clone(), first_item).is_none();
        if is_one_line && !removed.is_empty() {
            let braces = self.braces(body, added, &self.line_break(body.lead.start))?;
            self.splices.push(Splice::replace(body.span.clone(), braces));
            return Ok(());
        }
        let line_break = match body.children.iter().find(|child| text.begins_line(child.lead.start)) {
            Some(child) => self.line_break(child.lead.start),
            None if is_file => text.newline_at(text.len()).to_owned(),
            None => self.line_break(body.lead.start) + self.unit,
        };
        for (previous, items) in places(body, removed, added) {
            let previous = previous.map(|position| &body.children[position]);
            let line_break = match previous.filter(|previous| text.begins_line(previous.lead.start)) {
                Some(previous) => self.line_break(previous.lead.start),
                None => line_break.clone(),
            };
            let mut lines = self.items(body, &items, &line_break)?;
            let newline = line_break.trim_end_matches([' ', '\t']);
            let is_block = matches!(items[0].0, MemberKey::Block(_));
            if previous
                .is_some_and(|previous| is_block || previous.kind == NodeKind::Body || self.has_several_lines(previous))
            {
                lines.insert_str(0, newline);
            }
            let next = body.children.iter().enumerate().find(|(position, _)| !removed.contains(position));
            let offset = match previous {
                _ if is_one_line => text.skip_blanks_back(body.span.end - 1),
                Some(previous) => end_of_line(text, previous.span.end),
                None if is_file => {
                    // The file is left with at most comments. The items take the place of the old ones, or go to the end.
                    let offset = first_item.unwrap_or(text.len());
                    lines =
                        format!("{}{newline}", if text.begins_line(offset) { &lines[newline.len()..] } else { &lines });
                    offset
                }
                None => first_break(text, body.span.clone(), first_item)
                    .map_or(body.span.start + 1, |feed| line_end(text, feed)),
            };
            if previous.is_none() && next.is_some() && !is_one_line && !text.ends_line(text.next_line(offset)) {
                lines.push_str(newline);
            }
            self.splices.push(Splice::insert(offset, lines));
        }
        if is_one_line {
            let newline = text.newline_at(body.span.start);
            self.splices.extend(open_braces(text, body.span.clone(), body.lead.start, newline, self.unit));
        }
        self.remove_items(body, removed);
        Ok(())
    }

    fn has_several_lines(&self, node: &ValueNode) -> bool {
        self.text[node.span.clone()].contains(&b'\n')
    }

    fn remove_items(&mut self, body: &ValueNode, removed: &BTreeSet<usize>) {
        // Items with only white space between them go as one, so that the blank lines around them come out right.
        let mut spans: Vec<Span> = Vec::new();
        for span in removed.iter().map(|&position| body.children[position].member_span()) {
            match spans.last_mut() {
                Some(last) if self.text[end_of_line(self.text, last.end)..span.start].trim_ascii().is_empty() => {
                    last.end = span.end
                }
                _ => spans.push(span),
            }
        }
        for span in spans {
            let mut lines = item_span(self.text, span);
            // A file without a final line break stays so, unless a heredoc would end it.
            let previous = body.children[..body.children.partition_point(|child| child.span.end < lines.start)].last();
            let can_end_file = previous.is_some_and(|previous| !ends_in_heredoc(self.text, previous));
            if lines.end == self.text.len() && !self.text.ends_with(b"\n") && can_end_file {
                lines.start = line_end(self.text, lines.start - 1);
            }
            self.splices.push(Splice::delete(lines));
        }
    }

    /// The items, each after `line_break`, and each block after a blank line.
    fn items(&self, body: &ValueNode, items: &[NewItem], line_break: &str) -> Refusable<String> {
        let mut lines = String::new();
        for &(key, edit) in items {
            let item = match (key, edit) {
                (MemberKey::Block(block), NodeEdit::Members(edits)) if is_identifier(&block.name) => {
                    if !lines.is_empty() {
                        lines.push_str(line_break.trim_end_matches([' ', '\t']));
                    }
                    format!("{} {}", block.name, self.braces(body, &edits.new_members(), line_break)?)
                }
                (MemberKey::Name(name), _) if is_identifier(name) => {
                    let Some(value) = edit.new_value() else { return body.refuse(Unwritable::Overlap) };
                    format!(
                        "{name} = {}",
                        Printer::multiline(Notation::Native, line_break.to_owned(), self.unit).value(&value)
                    )
                }
                _ => return body.refuse(Unwritable::NoSuchPlace),
            };
            lines = lines + line_break + &item;
        }
        Ok(aligned(&Text::new(lines)).whole().into_owned())
    }

    fn braces(&self, body: &ValueNode, items: &[NewItem], line_break: &str) -> Refusable<String> {
        if items.is_empty() {
            return Ok("{}".to_owned());
        }
        Ok(format!("{{{}{line_break}}}", self.items(body, items, &format!("{line_break}{}", self.unit))?))
    }
}

/// The new items, by the position of the old item that they follow. An argument follows the arguments, and a block
/// the blocks of its name. Otherwise, and in a file, an item goes to the end.
fn places<'a>(
    body: &ValueNode,
    removed: &BTreeSet<usize>,
    added: &[NewItem<'a>],
) -> BTreeMap<Option<usize>, Vec<NewItem<'a>>> {
    let is_file = body.key.is_none();
    let (mut last, mut last_argument, mut last_blocks) = (None, None, HashMap::default());
    let (mut has_seen_block, is_one_item) = (false, body.children.len() == 1);
    for (position, child) in body.children.iter().enumerate().filter(|(position, _)| !removed.contains(position)) {
        let is_block = child.kind == NodeKind::Body;
        if is_block {
            last_blocks.insert(child.name(), position);
        }
        // The one argument of a one-line block stays first, whatever it is.
        if is_file || is_one_item && !is_block || !child.name().is_some_and(|name| LAST_ITEMS.contains(&name)) {
            last = Some(position);
            has_seen_block |= is_block && last_argument.is_some();
            if is_file || !is_block && !has_seen_block {
                last_argument = Some(position);
            }
        }
    }
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for &item in added {
        let previous = match item.0 {
            MemberKey::Block(block) => last_blocks.get(&Some(&*block.name)).copied().or(last),
            _ => last_argument,
        };
        places.entry(previous).or_default().push(item);
    }
    places
}

/// Where the line ends that goes on at `offset`, after its comments and before its line ending.
fn end_of_line(text: &Text, offset: usize) -> usize {
    let feed = Lexer::new(text, offset..text.len()).find(|token| token.kind == Kind::Newline);
    feed.map_or(text.len(), |feed| line_end(text, feed.span.start))
}
