//! Adds and takes out the members of a map or a list in brackets: in native syntax, JSON and YAML's flow style.

use std::collections::BTreeSet;

use serde_json::Value;

use super::print::Printer;
use super::{NewMember, ValueWriter};
use crate::language::edit::layout::{element_spans, own_lines};
use crate::language::edit::splice::Splice;
use crate::language::edit::value::heredoc::ends_in_heredoc;
use crate::language::edit::value::node::{NodeKind, Notation, ValueNode};
use crate::language::syntax::{Element, List};

impl ValueWriter<'_> {
    pub(super) fn change_in_brackets(&mut self, node: &ValueNode, removed: &BTreeSet<usize>, added: &[NewMember]) {
        if removed.len() == node.children.len() && !self.has_comments(node) {
            return self.replace(node, &collection(node, added));
        }
        let last_kept = (0..node.children.len()).rfind(|position| !removed.contains(position));
        if !removed.is_empty() {
            self.remove(node, removed, last_kept);
        }
        for members in added.chunk_by(|one, next| one.before == next.before) {
            let is_kept = |position: &usize| !removed.contains(position);
            let before = members[0].before;
            match ((0..before).rfind(is_kept), (before..node.children.len()).find(is_kept)) {
                (Some(previous), _) => self.add_after(node, previous, Some(previous) == last_kept, members),
                (None, Some(next)) => self.add_first(node, &node.children[next], members),
                (None, None) => self.add_among_comments(node, members),
            }
        }
    }

    /// Makes `node` the first element of a new list.
    pub fn wrap_in_list(&mut self, node: &ValueNode, others: &[Value]) {
        let printer = self.printer_for(node);
        let others: String = others.iter().map(|other| format!(", {}", printer.value(other))).collect();
        // The bracket goes before whatever replaces the node.
        self.splices.insert(0, Splice::insert(node.span.start, "["));
        self.splices.push(Splice::insert(node.span.end, others + "]"));
    }

    fn has_comments(&self, node: &ValueNode) -> bool {
        let starts = std::iter::once(node.span.start + 1).chain(node.children.iter().map(|child| child.span.end));
        let ends = node.children.iter().map(|child| child.lead.start).chain([node.span.end - 1]);
        starts.zip(ends).any(|(start, end)| self.text[start..end].iter().any(|byte| b"#/".contains(byte)))
    }

    fn remove(&mut self, node: &ValueNode, removed: &BTreeSet<usize>, last_kept: Option<usize>) {
        let element = |child: &ValueNode| Element { span: child.lead.start..child.span.end, comma: child.comma };
        let list = List {
            span: node.span.clone(),
            elements: node.children.iter().map(element).collect(),
            comments: Vec::new(),
        };
        let spans = element_spans(self.text, &list, removed);
        // In `[{ … }, { … }]` over several lines, the first `}` moves up to the `]`, and takes its indentation.
        if let Some(kept) = last_kept.map(|position| &node.children[position])
            && node.notation == Notation::Native
            && spans.iter().any(|span| span.start <= kept.member_span().end && span.end == list.close())
            && kept.scalar().is_none()
            && self.text.begins_line(kept.span.end - 1)
            && self.text.line_start(list.close()) > kept.span.end
        {
            let indent = self.text.line_start(kept.span.end - 1)..kept.span.end - 1;
            self.splices.push(Splice::replace(indent, self.text.indent_at(list.close())));
        }
        self.splices.extend(spans.into_iter().map(Splice::delete));
    }

    /// `is_last` says that no old member is left after the one at `position`.
    fn add_after(&mut self, node: &ValueNode, position: usize, is_last: bool, members: &[NewMember]) {
        let (text, previous) = (self.text, &node.children[position]);
        let ends_in_heredoc = node.notation == Notation::Native && ends_in_heredoc(text, previous);
        let end = match own_lines(text, previous.member_span()) {
            Some(lines) => lines.end,
            None if ends_in_heredoc && previous.comma.is_none() => text.next_line(previous.span.end),
            None => {
                // Nothing may follow a heredoc on its last line.
                let offset = previous.comma.filter(|_| ends_in_heredoc).unwrap_or(previous.span.end);
                let (comma, printed) = (self.inline_comma(node), self.inline_members(node, previous, members));
                return self.splices.push(Splice::insert(offset, format!("{comma}{printed}")));
            }
        };
        let has_trailing_comma = node.children.last().is_some_and(|last| last.comma.is_some());
        // Where there is no trailing comma, the member that becomes the last has lost its own.
        let has_comma = previous.comma.is_some() && (has_trailing_comma || !is_last);
        let takes_commas = takes_commas(node, position);
        if takes_commas && !has_comma && ends_in_heredoc {
            let line = format!("{},{}", text.indent_at(previous.lead.start), text.newline_at(end));
            self.splices.push(Splice::insert(end, line));
        } else if takes_commas && !has_comma {
            self.splices.push(Splice::insert(previous.span.end, ","));
        }
        let lines = self.member_lines(previous, members, takes_commas, has_trailing_comma || !is_last);
        self.splices.push(Splice::insert(end, lines));
    }

    fn add_first(&mut self, node: &ValueNode, next: &ValueNode, members: &[NewMember]) {
        let splice = match own_lines(self.text, next.member_span()) {
            Some(lines) => {
                // The comments above the old member stay with it.
                let open = node.span.start + 1;
                let start = if self.text.ends_line(open) { self.text.next_line(open) } else { lines.start };
                Splice::insert(start, self.member_lines(next, members, takes_commas(node, 0), true))
            }
            None => Splice::insert(next.lead.start, self.inline_members(node, next, members) + self.inline_comma(node)),
        };
        self.splices.push(splice);
    }

    /// For brackets that hold only comments.
    fn add_among_comments(&mut self, node: &ValueNode, members: &[NewMember]) {
        let (text, close) = (self.text, node.span.end - 1);
        let printer = Printer::inline(node.notation);
        let printed: Vec<_> = members.iter().map(|member| printer.member(member, None, text)).collect();
        if !text.begins_line(close) {
            let padding = if node.kind == NodeKind::Map { " " } else { "" };
            return self.splices.push(Splice::insert(node.span.start + 1, format!("{padding}{} ", printed.join(", "))));
        }
        let comma = if node.kind == NodeKind::Map && node.notation == Notation::Native { "" } else { "," };
        let (indent, newline) = (text.indent_at(close) + self.unit, text.newline_at(close));
        let lines: String = printed.iter().map(|member| format!("{indent}{member}{comma}{newline}")).collect();
        self.splices.push(Splice::insert(text.line_start(close), lines));
    }

    /// A line for each member, laid out like `neighbour`.
    fn member_lines(
        &self,
        neighbour: &ValueNode,
        members: &[NewMember],
        takes_commas: bool,
        ends_in_comma: bool,
    ) -> String {
        let (text, start) = (self.text, neighbour.lead.start);
        let is_collection = matches!(neighbour.kind, NodeKind::Map | NodeKind::List) && !neighbour.children.is_empty();
        let is_one_line = is_collection && !text[neighbour.span.clone()].contains(&b'\n');
        let line = |(index, member): (usize, &NewMember)| {
            let is_like_neighbour = is_one_line && member.value.is_object() == (neighbour.kind == NodeKind::Map);
            let printer =
                if is_like_neighbour { Printer::inline(neighbour.notation) } else { self.printer_for(neighbour) };
            let comma = if takes_commas && (ends_in_comma || index + 1 < members.len()) { "," } else { "" };
            let member = printer.member(member, Some(neighbour), text);
            format!("{}{member}{comma}{}", text.indent_at(start), text.newline_at(start))
        };
        members.iter().enumerate().map(line).collect()
    }

    fn inline_members(&self, node: &ValueNode, neighbour: &ValueNode, members: &[NewMember]) -> String {
        let printer = Printer::inline(node.notation);
        let printed: Vec<_> = members.iter().map(|member| printer.member(member, Some(neighbour), self.text)).collect();
        printed.join(self.inline_comma(node))
    }

    /// The comma has a space after it, unless the first one has none.
    fn inline_comma(&self, node: &ValueNode) -> &'static str {
        match &node.children[..] {
            [first, second, ..] if first.member_span().end == second.lead.start => ",",
            _ => ", ",
        }
    }
}

/// The lines of a native map have commas only if those around `position` do.
fn takes_commas(node: &ValueNode, position: usize) -> bool {
    let nearest = if position + 1 == node.children.len() { position.saturating_sub(1) } else { position };
    let has_comma = node.children[nearest..=position].iter().any(|child| child.comma.is_some());
    node.kind == NodeKind::List || node.notation != Notation::Native || has_comma
}

/// A map or a list like `node` that has only these members.
pub(super) fn collection(node: &ValueNode, members: &[NewMember]) -> Value {
    if node.kind == NodeKind::List {
        return members.iter().map(|member| member.value.clone()).collect();
    }
    members.iter().map(|member| (member.name.clone().unwrap_or_default(), member.value.clone())).collect()
}
