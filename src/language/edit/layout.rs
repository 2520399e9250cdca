//! The lines and the white space around what is edited.

use std::collections::BTreeSet;

use super::splice::Splice;
use crate::language::syntax::{Element, Kind, Lexer, List};
use crate::system::text::{Span, Text};

/// Where the line at `offset` ends, before its line ending.
pub(super) fn line_end(text: &Text, offset: usize) -> usize {
    match text[..text.next_line(offset)] {
        [ref line @ .., b'\r', b'\n'] | [ref line @ .., b'\n'] if offset < text.len() => line.len(),
        _ => text.len(),
    }
}

/// The offset of the first line feed in a block's braces, unless it comes after the start of the first item.
pub(super) fn first_break(text: &Text, braces: Span, first_item: Option<usize>) -> Option<usize> {
    let mut tokens = Lexer::new(text, braces.start..first_item.unwrap_or(braces.end));
    tokens.find(|token| token.kind == Kind::Newline).map(|token| token.span.start)
}

/// Puts the braces of the one-line block that begins at `start` on lines of their own.
pub(super) fn open_braces(text: &Text, braces: Span, start: usize, newline: &str, unit: &str) -> Vec<Splice> {
    let outer = format!("{newline}{}", text.indent_at(start));
    let inside = text.skip_blanks(braces.start + 1)..text.skip_blanks_back(braces.end - 1);
    if inside.is_empty() {
        return vec![Splice::replace(braces.start + 1..braces.end - 1, outer)];
    }
    let continued = Lexer::new(text, inside.clone())
        .split_at_interpolations()
        .filter(|token| token.kind == Kind::Newline && !text.ends_line(token.span.end))
        .map(|token| Splice::insert(token.span.end, unit));
    let mut splices: Vec<_> = continued.collect();
    splices.push(Splice::replace(braces.start + 1..inside.start, format!("{outer}{unit}")));
    splices.push(Splice::replace(inside.end..braces.end - 1, outer));
    splices
}

/// The whole lines of `span`, trailing comment included, if it shares them with nothing else.
pub(super) fn own_lines(text: &Text, span: Span) -> Option<Span> {
    if !text.begins_line(span.start) {
        return None;
    }
    let mut end = span.end;
    for token in Lexer::new(text, span.end..text.len()) {
        end = token.span.end;
        match token.kind {
            Kind::Newline => return Some(text.line_start(span.start)..end),
            kind if kind.is_comment() => {}
            _ => return None,
        }
    }
    (text.skip_blanks(end) == text.len()).then(|| text.line_start(span.start)..text.len())
}

/// An item's lines, with a blank line next to them that would separate nothing once the item is gone.
pub(super) fn item_span(text: &Text, item: Span) -> Span {
    let Some(lines) = own_lines(text, item.clone()) else {
        return text.skip_blanks_back(item.start)..item.end;
    };
    let Some(above) = text.lines_above(lines.start).next() else {
        let blank_line = text.ends_line(lines.end).then(|| text.next_line(lines.end));
        return lines.start..blank_line.unwrap_or(lines.end);
    };
    let below = lines.end..text.next_line(lines.end);
    let closes_block = |line: usize| {
        let mut tokens = Lexer::new(text, line..text.len());
        tokens.find(|token| !token.kind.is_comment()).is_some_and(|token| token.kind == Kind::Close(b'}'))
    };
    match (text[above.clone()].trim_ascii(), text[below.clone()].trim_ascii()) {
        (b"", next) if next.is_empty() || closes_block(below.start) => above.start..lines.end,
        ([.., b'{'], b"") if !closes_block(below.end) => lines.start..below.end,
        _ => lines,
    }
}

/// What to delete so that these elements are gone, with their commas and their lines.
pub(super) fn element_spans(text: &Text, list: &List, dropped: &BTreeSet<usize>) -> Vec<Span> {
    let last_kept = (0..list.elements.len()).rfind(|index| !dropped.contains(index));
    let span_of = |element: &Element| {
        let span = element.span.start..element.end_with_comma();
        own_lines(text, span.clone()).unwrap_or_else(|| span.start..text.skip_blanks(span.end))
    };
    let mut spans: Vec<Span> = Vec::new();
    for span in dropped.iter().filter_map(|&index| list.elements.get(index)).map(span_of) {
        match spans.last_mut().filter(|previous| previous.end == span.start && !text.begins_line(span.start)) {
            Some(previous) => previous.end = span.end,
            None => spans.push(span),
        }
    }
    // If the deleted text reaches the end of its line or of the list, the space before it is deleted too.
    for span in spans.iter_mut().filter(|span| text[span.end - 1] != b'\n') {
        let before = text.skip_blanks_back(span.start);
        if let Some(lines) = own_lines(text, span.clone()) {
            *span = lines;
        } else if text.ends_line(span.end) {
            span.start = before;
        } else if span.end == list.close() && !text.begins_line(span.start) {
            // `terraform fmt` wants a space between a comma and the bracket, but none after a comment.
            let end = text.skip_blanks_back(span.end);
            *span = before..span.end.min(end + usize::from(text[..before].ends_with(b"*/")));
        }
    }
    // A list with no trailing comma keeps having none.
    if let Some(last) = list.elements.last().filter(|last| last.comma.is_none())
        && let Some(kept) = last_kept
        && let Some(comma) = list.elements[kept].comma
    {
        spans.push(own_lines(text, comma..last.span.end).unwrap_or(comma..comma + 1));
    }
    spans
}
