//! Writes YAML scalars, and the members of maps and lists that are laid out by indentation.

use std::collections::BTreeSet;

use serde_json::Value;

use super::brackets::collection;
use super::print::Printer;
use super::{NewMember, ValueWriter};
use crate::language::edit::layout::line_end;
use crate::language::edit::splice::Splice;
use crate::language::edit::value::node::{NodeKind, Notation, ValueNode};
use crate::language::syntax::yaml::plain_scalar;

impl ValueWriter<'_> {
    pub(super) fn replace_yaml(&mut self, node: &ValueNode, value: &Value) {
        let (text, old) = (self.text, &self.text[node.span.clone()]);
        let is_in_block = node.notation == Notation::YamlBlock;
        let is_next_to_lead = !node.lead.is_empty() && text[node.lead.end..node.span.start].trim_ascii().is_empty();
        if is_in_block && has_members(value) && node.scalar() == Some(&Value::Null) {
            if is_next_to_lead && node.key.is_some() {
                let line_break = self.yaml_line_break(node) + self.unit;
                let lines = line_break.clone() + &self.block_lines(value).join(&line_break);
                self.splices.push(Splice::delete(node.lead.end..node.span.end));
                return self.splices.push(Splice::insert(line_end(text, node.span.end), lines));
            }
            if node.lead.is_empty() && old.is_empty() {
                let newline = text.newline_at(node.span.start);
                let first = if text.begins_line(text.len()) { "" } else { newline };
                let lines = format!("{first}{}{newline}", self.block_lines(value).join(newline));
                return self.splices.push(Splice::insert(text.len(), lines));
            }
        }
        let is_block_scalar = is_in_block && matches!(old, [b'|' | b'>', ..]);
        let mut new = match value {
            Value::String(string) if is_block_scalar && let Some(new) = self.block_scalar(node, string) => {
                return self.splices.push(Splice::replace(node.span.clone(), new));
            }
            Value::String(string) => {
                string_like(string, if node.scalar().is_some() { old } else { b"" }, node.notation)
            }
            _ => Printer::inline(Notation::YamlFlow).value(value),
        };
        if is_block_scalar {
            new += &self.header_comment(node);
        }
        let is_block_collection = is_in_block && matches!(node.kind, NodeKind::Map | NodeKind::List);
        self.splices.push(if is_block_collection && is_next_to_lead {
            Splice::replace(node.lead.end..node.span.end, format!(" {new}"))
        } else if old.is_empty() || is_block_collection && !node.lead.is_empty() {
            // A list may be indented as far as its key, and any other value must be indented further.
            Splice::replace(node.span.clone(), format!(" {new}"))
        } else {
            Splice::replace(node.span.clone(), new)
        });
    }

    /// What follows the `|` or `>` and its options on their line.
    fn header_comment(&self, scalar: &ValueNode) -> String {
        let header = self.text.str(scalar.span.start..line_end(self.text, scalar.span.start));
        header.trim_start_matches(|character: char| !character.is_whitespace()).to_owned()
    }

    /// `string` in the place of a `|` or `>` scalar. `None` unless it can be written without further options.
    fn block_scalar(&self, node: &ValueNode, string: &str) -> Option<String> {
        let (lines, chomping) = string.strip_suffix('\n').map_or((string, "-"), |lines| (lines, ""));
        let lines: Vec<_> = lines.split('\n').collect();
        let is_text = |line: &&str| line.chars().all(|character| is_printable(character) || character == '\t');
        let has_ends =
            lines.first()?.starts_with(|first: char| !first.is_whitespace()) && !lines.last()?.trim().is_empty();
        let old = self.text.str(self.text.next_line(node.span.start).min(node.span.end)..node.span.end);
        let first_line = old.lines().find(|line| !line.trim().is_empty())?;
        let indent = &first_line[..first_line.len() - first_line.trim_start_matches(' ').len()];
        // Spaces on the lines below would become a part of the value, or the value would lack its last line break.
        let rest = &self.text[self.text.next_line(node.span.end)..];
        let is_followed_cleanly =
            !rest.starts_with(indent.as_bytes()) && (node.span.end < self.text.len() || chomping == "-");
        if !has_ends || !lines.iter().all(is_text) || !is_followed_cleanly {
            return None;
        }
        let style = if self.text[node.span.start] == b'>' && lines.len() == 1 { '>' } else { '|' };
        let newline = self.text.newline_at(node.span.start);
        let line = |line: &&str| format!("{newline}{}{line}", if line.is_empty() { "" } else { indent });
        Some(format!("{style}{chomping}{}{}", self.header_comment(node), lines.iter().map(line).collect::<String>()))
    }

    pub(super) fn change_yaml_block(&mut self, node: &ValueNode, removed: &BTreeSet<usize>, added: &[NewMember]) {
        if removed.len() == node.children.len() {
            return self.replace_yaml(node, &collection(node, added));
        }
        for members in added.chunk_by(|one, next| one.before == next.before) {
            let is_kept = |position: &usize| !removed.contains(position);
            let previous = (0..members[0].before).rfind(is_kept);
            let Some(position) = previous.or_else(|| (0..node.children.len()).find(is_kept)) else { continue };
            let neighbour = &node.children[position];
            let line_break = self.yaml_line_break(neighbour);
            let lines: Vec<_> = members.iter().map(|member| self.yaml_member(neighbour, member)).collect();
            let lines = lines.join(&line_break);
            self.splices.push(match previous {
                Some(_) => Splice::insert(self.end_of_member(neighbour), line_break + &lines),
                None => Splice::insert(neighbour.lead.start, lines + &line_break),
            });
        }
        // Where the text goes on after a member that shares its line with a dash, or that begins the file.
        let mut moved_up = None;
        for child in removed.iter().map(|&position| &node.children[position]) {
            let (start, end) = (child.lead.start, self.end_of_member(child));
            let line_start = self.text.line_start(start);
            if self.text.begins_line(start) && line_start > self.text.start() && moved_up != Some(start) {
                self.splices.push(Splice::delete(line_end(self.text, line_start - 1)..end));
            } else {
                let next = self.text.len() - self.text[end..].trim_ascii_start().len();
                self.splices.push(Splice::delete(start..next));
                moved_up = Some(next);
            }
        }
    }

    /// The end of its last line. The blank lines after a `|+` scalar are a part of its value.
    fn end_of_member(&self, member: &ValueNode) -> usize {
        if let Some(last) = member.children.last().filter(|_| member.notation == Notation::YamlBlock) {
            return self.end_of_member(last);
        }
        let mut end = line_end(self.text, member.span.end);
        if let (Some(Value::String(string)), [b'|' | b'>', ..]) = (member.scalar(), &self.text[member.span.clone()]) {
            for _ in 1..string[string.trim_end().len()..].matches('\n').count() {
                end = line_end(self.text, self.text.next_line(end));
            }
        }
        end
    }

    /// A line break, and the spaces up to the column of a member's key or dash.
    fn yaml_line_break(&self, member: &ValueNode) -> String {
        let start = member.lead.start;
        self.text.newline_at(start).to_owned() + &" ".repeat(start - self.text.line_start(start))
    }

    /// A member to stand next to `neighbour`, from its key or dash on.
    pub(super) fn yaml_member(&self, neighbour: &ValueNode, member: &NewMember) -> String {
        let lead =
            member.name.as_ref().map_or("-".to_owned(), |name| string_like(name, b"", Notation::YamlBlock) + ":");
        match &member.value {
            Value::String(string) => {
                let model = if neighbour.scalar().is_some() { &self.text[neighbour.span.clone()] } else { b"" };
                format!("{lead} {}", string_like(string, model, Notation::YamlBlock))
            }
            value if neighbour.notation == Notation::YamlFlow => {
                format!("{lead} {}", Printer::inline(Notation::YamlFlow).value(value))
            }
            value => self.member_block_lines(&lead, value).join(&self.yaml_line_break(neighbour)),
        }
    }

    /// The lines of a map or a list that is not empty.
    fn block_lines(&self, value: &Value) -> Vec<String> {
        let key = |name: &str| string_like(name, b"", Notation::YamlBlock) + ":";
        match value {
            Value::Object(members) => {
                members.iter().flat_map(|(name, each)| self.member_block_lines(&key(name), each)).collect()
            }
            Value::Array(elements) => elements.iter().flat_map(|each| self.member_block_lines("-", each)).collect(),
            _ => Vec::new(),
        }
    }

    fn member_block_lines(&self, lead: &str, value: &Value) -> Vec<String> {
        let lines = self.block_lines(value).into_iter();
        if !has_members(value) {
            vec![format!("{lead} {}", Printer::inline(Notation::YamlBlock).value(value))]
        } else if lead == "-" {
            lines.enumerate().map(|(index, line)| format!("{} {line}", if index == 0 { '-' } else { ' ' })).collect()
        } else {
            std::iter::once(lead.to_owned()).chain(lines.map(|line| format!("{}{line}", self.unit))).collect()
        }
    }
}

fn has_members(value: &Value) -> bool {
    value.as_object().is_some_and(|members| !members.is_empty())
        || value.as_array().is_some_and(|elements| !elements.is_empty())
}

/// `string` on one line, in the quotes of the scalar `model` if they can hold it.
pub fn string_like(string: &str, model: &[u8], notation: Notation) -> String {
    match model.first() {
        Some(b'\'') if string.chars().all(is_printable) => format!("'{}'", string.replace('\'', "''")),
        Some(b'"' | b'\'') => double_quoted(string),
        _ if can_be_plain(string, notation) => string.to_owned(),
        _ => double_quoted(string),
    }
}

/// Whether it reads as this string without quotes, and not as a number, a boolean, a date, a comment or a map.
fn can_be_plain(string: &str, notation: Notation) -> bool {
    let ends_flow = notation == Notation::YamlFlow && string.contains([',', '[', ']', '{', '}', ':', '?']);
    string.starts_with(|first: char| first.is_alphanumeric() || first == '/')
        && string.chars().all(is_printable)
        && !string.ends_with([' ', ':'])
        && !string.contains(": ")
        && !string.contains(" #")
        && !ends_flow
        && plain_scalar(string).is_some_and(|value| value.is_string())
}

/// Whether YAML takes the character as it is. YAML 1.1 ends a line at U+0085, U+2028 and U+2029.
fn is_printable(character: char) -> bool {
    !character.is_control() && !matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn double_quoted(string: &str) -> String {
    let mut quoted = String::from('"');
    for character in string.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(character.escape_default()),
            _ if is_printable(character) => quoted.push(character),
            _ => quoted.push_str(&format!("\\u{:04x}", u32::from(character))),
        }
    }
    quoted + "\""
}
