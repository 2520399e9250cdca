//! Writes values and members in the notation and the layout of their neighbours.

mod body;
mod brackets;

mod print;
mod yaml;

use std::collections::BTreeSet;

use serde_json::Value;

pub use self::print::Printer;
use super::heredoc;
use super::node::{Notation, ValueNode};
use crate::language::edit::layout::own_lines;
use crate::language::edit::splice::Splice;
use crate::system::text::Text;

/// Gathers the splices for one text.
pub struct ValueWriter<'a> {
    text: &'a Text,
    /// One level of indentation.
    unit: &'a str,
    splices: Vec<Splice>,
    /// Whether only refusals are of interest. Then members are not placed, which takes time for all their neighbours.
    is_dry_run: bool,
}

/// A key or an element to add.
pub struct NewMember {
    /// The position of the old member that it goes before.
    pub before: usize,
    /// `None` in a list.
    pub name: Option<String>,
    pub value: Value,
}

impl<'a> ValueWriter<'a> {
    pub fn new(text: &'a Text, unit: &'a str) -> Self {
        Self { text, unit, splices: Vec::new(), is_dry_run: false }
    }

    pub fn dry_run(text: &'a Text) -> Self {
        Self { is_dry_run: true, ..Self::new(text, "") }
    }

    /// The splices in order, with no overlap.
    pub fn finish(mut self) -> Vec<Splice> {
        self.splices.sort_by_key(|splice| splice.span.start);
        let mut end = 0;
        for splice in &mut self.splices {
            splice.span = splice.span.start.max(end)..splice.span.end.max(end);
            end = splice.span.end;
        }
        self.splices
    }

    pub fn replace(&mut self, node: &ValueNode, value: &Value) {
        if node.notation.is_yaml() {
            return self.replace_yaml(node, value);
        }
        let heredoc = value.as_str().and_then(|string| heredoc::with_text(self.text, node.span.clone(), string));
        let new = heredoc.unwrap_or_else(|| self.printer_for(node).value(value));
        self.splices.push(Splice::replace(node.span.clone(), new));
    }

    /// Takes members out of a map or a list, and adds others, which are in order.
    pub fn change_members(&mut self, node: &ValueNode, mut removed: BTreeSet<usize>, mut added: Vec<NewMember>) {
        if self.is_dry_run || removed.is_empty() && added.is_empty() {
            return;
        }
        // New members are placed next to an old one. If none is left, the first takes the place of the last.
        if removed.len() == node.children.len()
            && !added.is_empty()
            && let Some(last) = removed.pop_last()
        {
            let (old, new) = (&node.children[last], added.remove(0));
            let member = match node.notation {
                Notation::YamlBlock => self.yaml_member(old, &new),
                _ => self.printer_for(old).member(&new, Some(old), self.text),
            };
            self.splices.push(Splice::replace(old.lead.start..old.span.end, member));
        }
        match node.notation {
            Notation::YamlBlock => self.change_yaml_block(node, &removed, &added),
            _ => self.change_in_brackets(node, &removed, &added),
        }
    }

    /// Prints in the place of `node`: on several lines if it has lines of its own, and otherwise on one.
    fn printer_for(&self, node: &ValueNode) -> Printer<'a> {
        match own_lines(self.text, node.member_span()) {
            Some(lines) if node.notation != Notation::YamlFlow => {
                Printer::multiline(node.notation, self.line_break(lines.start), self.unit)
            }
            _ => Printer::inline(node.notation),
        }
    }

    /// A line ending, and the indentation of the line at `offset`.
    fn line_break(&self, offset: usize) -> String {
        self.text.newline_at(offset).to_owned() + &self.text.indent_at(offset)
    }
}
