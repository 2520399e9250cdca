//! Gives a heredoc another text.

use crate::language::syntax::Heredoc;
use crate::language::syntax::expression::{self, escape_template};
use crate::system::text::{Span, Text};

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
    let strips_indent = old.strips_indent && shared_indent(&lines).is_none_or(str::is_empty);
    let old_body = text.str(old.body);
    let old_lines: Vec<_> = old_body.lines().collect();
    let indent = if strips_indent { shared_indent(&old_lines).unwrap_or(closing_indent) } else { "" };
    // Terraform takes nothing off a line of white space.
    let line = |line: &&str| format!("{}{line}{newline}", if line.trim().is_empty() { "" } else { indent });
    let body: String = lines.iter().map(line).collect();
    let marker = if strips_indent { "<<-" } else { "<<" };
    let new = format!("{marker}{delimiter}{newline}{body}{closing_indent}{delimiter}");
    (expression::string(&expression::parse(new.as_bytes()).ok()?)? == string).then_some(new)
}

/// The shortest indentation of a line that is not blank.
fn shared_indent<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let indent = |line: &&'a str| &line[..line.len() - line.trim_start().len()];
    lines.iter().filter(|line| !line.trim().is_empty()).map(indent).min_by_key(|indent| indent.chars().count())
}
