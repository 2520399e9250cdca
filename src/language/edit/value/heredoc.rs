//! Heredocs, which stay heredocs where they can, and after which a line has to end.

use super::node::ValueNode;
use crate::language::syntax::Heredoc;
use crate::language::syntax::expression::{escape_template, unescape_template};
use crate::system::text::{Span, Text};

/// The value of a heredoc that interpolates nothing. `hcl-edit` differs from Terraform here: under `<<-` it drops
/// each CR, and shortens the lines that are only white space.
pub fn text_of(text: &Text, heredoc: &Heredoc) -> Option<String> {
    let body = text.str(heredoc.body.clone());
    let lines: Vec<_> = body.split_inclusive('\n').collect();
    let indent = shared_indent(&lines).filter(|_| heredoc.strips_indent).map_or(0, |indent| indent.chars().count());
    let stripped = lines.iter().flat_map(|line| line.chars().skip(if line.trim().is_empty() { 0 } else { indent }));
    unescape_template(&stripped.collect::<String>())
}

/// The heredoc at `span` with `string` as its text. `None` if there is no heredoc, or if one cannot hold the string:
/// that takes whole lines, which end as the heredoc's lines do, and no control characters.
pub fn with_text(text: &Text, span: Span, string: &str) -> Option<String> {
    let old = Heredoc::of(text, span.clone())?;
    let newline = text.newline_at(span.start);
    let escaped = escape_template(string);
    let lines: Vec<_> = escaped.split_inclusive('\n').map(|line| line.strip_suffix(newline)).collect::<Option<_>>()?;
    if lines.iter().any(|line| line.contains(|character: char| character.is_control() && character != '\t')) {
        return None;
    }

    let closing = text.str(old.body.end..span.end);
    let mut delimiter = closing.trim().to_owned();
    let closing_indent = &closing[..closing.len() - closing.trim_start().len()];
    while lines.iter().any(|line| line.trim() == delimiter) {
        delimiter.push('_');
    }

    // `<<-` takes off all the indentation that the lines share, so it cannot hold lines that are all indented.
    // With a line of white space, the evaluator would misread it.
    let has_blank_line = lines.iter().any(|line| !line.is_empty() && line.trim().is_empty());
    let strips_indent = old.strips_indent && shared_indent(&lines).is_none_or(str::is_empty) && !has_blank_line;
    let old_body = text.str(old.body);
    let old_lines: Vec<_> = old_body.lines().collect();
    let indent = if strips_indent { shared_indent(&old_lines).unwrap_or(closing_indent) } else { "" };
    let line = |line: &&str| format!("{}{line}{newline}", if line.is_empty() { "" } else { indent });
    let body: String = lines.iter().map(line).collect();
    let marker = if strips_indent { "<<-" } else { "<<" };
    Some(format!("{marker}{delimiter}{newline}{body}{closing_indent}{delimiter}"))
}

/// The shortest indentation of a line that is not blank.
fn shared_indent<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let indent = |line: &&'a str| &line[..line.len() - line.trim_start().len()];
    lines.iter().filter(|line| !line.trim().is_empty()).map(indent).min_by_key(|indent| indent.chars().count())
}

pub fn ends_in_heredoc(text: &[u8], node: &ValueNode) -> bool {
    let last = node.children.last().filter(|last| last.span.end == node.span.end);
    last.map_or_else(|| text[node.span.clone()].starts_with(b"<<"), |last| ends_in_heredoc(text, last))
}
