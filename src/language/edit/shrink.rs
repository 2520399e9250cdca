//! Takes entries out of a list in a native block, with the comments that tfsteady wrote for them, and
//! then the list and the nested block if nothing is left in them.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::HashSet;

use super::comment::Comment;
use super::splice::Splice;
use super::window::Window;
use crate::language::syntax::{Element, Item, Kind, Lexer, List};
use crate::system::text::Span;

pub(super) fn shrink(window: &mut Window, dropped: &BTreeSet<usize>) -> Option<()> {
    let argument = window.argument()?;
    let list = argument.list()?;
    let mut spans = element_spans(window, &list, dropped);
    spans.extend(comments_inside(window, &list, dropped));
    spans.extend(comments_above(window, argument, &list, dropped));
    spans.extend(needless_subjects(window, argument, &list, dropped));
    window.splice(spans.into_iter().map(Splice::delete).collect())
}

pub(super) fn prune(window: &mut Window) -> Option<()> {
    let argument = window.argument()?;
    if is_hollow(argument) {
        window.splice(vec![Splice::delete(item_span(window, argument))])?;
    }
    prune_block(window)
}

pub(super) fn prune_block(window: &mut Window) -> Option<()> {
    let inner = window.inner()?;
    if is_hollow(inner) {
        window.splice(vec![Splice::delete(item_span(window, inner))])?;
    }
    Some(())
}

/// Brackets that hold nothing, not even a comment.
fn is_hollow(item: Item) -> bool {
    let bytes = item.body_bytes();
    bytes[1..bytes.len() - 1].trim_ascii().is_empty()
}

/// The whole lines of `span`, trailing comment included, if it shares them with nothing else.
fn own_lines(window: &Window, span: Span) -> Option<Span> {
    let text = window.text();
    let after = Lexer::new(text, span.end..text.len()).find(|token| !token.kind.is_comment())?;
    (text.begins_line(span.start) && after.kind == Kind::Newline).then(|| text.line_start(span.start)..after.span.end)
}

/// An item's lines, and the blank line that set it apart if that would be left with no job.
pub(super) fn item_span(window: &Window, item: Item) -> Span {
    let text = window.text();
    let Some(lines) = own_lines(window, item.span()) else {
        return text.skip_blanks_back(item.span().start)..item.span().end;
    };
    let above = text.lines_above(lines.start).next().unwrap_or_default();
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

fn element_spans(window: &Window, list: &List, dropped: &BTreeSet<usize>) -> Vec<Span> {
    let text = window.text();
    let last_kept = (0..list.elements.len()).rfind(|index| !dropped.contains(index));
    let span_of = |element: &Element| {
        let span = element.span.start..element.end_with_comma();
        own_lines(window, span.clone()).unwrap_or_else(|| span.start..text.skip_blanks(span.end))
    };
    let mut spans: Vec<Span> = Vec::new();
    for span in dropped.iter().filter_map(|&index| list.elements.get(index)).map(span_of) {
        match spans.last_mut().filter(|previous| previous.end == span.start && !text.begins_line(span.start)) {
            Some(previous) => previous.end = span.end,
            None => spans.push(span),
        }
    }
    // What went from the middle of a line to its end, or to the list's, takes the space before it along.
    for span in spans.iter_mut().filter(|span| text[span.end - 1] != b'\n') {
        let before = text.skip_blanks_back(span.start);
        if let Some(lines) = own_lines(window, span.clone()) {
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
        spans.push(own_lines(window, comma..last.span.end).unwrap_or(comma..comma + 1));
    }
    spans
}

/// Our comments in the list whose entries, those up to the next comment, all go.
fn comments_inside(window: &Window, list: &List, dropped: &BTreeSet<usize>) -> Vec<Span> {
    let text = window.text();
    let headings: Vec<_> = list.comments.iter().filter(|comment| text.begins_line(comment.start)).collect();
    let first_after = |offset| list.elements.partition_point(|element| element.span.start < offset);
    let obsolete = headings.iter().enumerate().filter(|(position, comment)| {
        let end = headings.get(position + 1).map_or(list.span.end, |next| next.start);
        let mut entries = first_after(comment.end)..first_after(end);
        Comment::is_ours(&text.str(Span::clone(comment)))
            && !entries.is_empty()
            && entries.all(|entry| dropped.contains(&entry))
    });
    obsolete.filter_map(|(_, comment)| own_lines(window, Span::clone(comment))).collect()
}

/// Our comments above the argument whose entries all go.
fn comments_above(window: &Window, argument: Item, list: &List, dropped: &BTreeSet<usize>) -> Vec<Span> {
    let text = window.text();
    let ours: Vec<_> =
        window.our_comments_above(argument).into_iter().map(|span| (text.str(span.clone()), span)).collect();
    let named: HashSet<_> = ours.iter().filter_map(|(line, _)| Comment::subjects(line)).flatten().collect();
    let speaks_of = |entries: HashSet<_>| {
        let has_unnamed = entries.iter().any(|entry: &Cow<str>| !named.contains(&**entry));
        move |line: &str| match Comment::subjects(line) {
            Some(subjects) => subjects.iter().any(|&subject| entries.contains(subject)),
            None => has_unnamed,
        }
    };
    let entries = |are_dropped: bool| {
        let indices = (0..list.elements.len()).filter(|index| dropped.contains(index) == are_dropped);
        indices.map(|index| text.str(list.elements[index].span.clone())).collect()
    };
    let (speaks_of_dropped, speaks_of_kept) = (speaks_of(entries(true)), speaks_of(entries(false)));
    let obsolete = ours.iter().filter(|(line, _)| speaks_of_dropped(line) && !speaks_of_kept(line));
    obsolete.map(|(_, span)| span.clone()).collect()
}

/// The names in our one comment above the argument, if only the entries that came after them go.
fn needless_subjects(window: &Window, argument: Item, list: &List, dropped: &BTreeSet<usize>) -> Option<Span> {
    let text = window.text();
    let [line] = &window.our_comments_above(argument)[..] else { return None };
    let kept =
        list.elements.get(..*dropped.first()?).filter(|kept| kept.len() + dropped.len() == list.elements.len())?;
    let heading = Comment::heading(&Vec::from_iter(kept.iter().map(|element| text.str(element.span.clone()))));
    let start = text.skip_blanks(line.start) + "# ".len();
    text[start..].starts_with(heading.as_bytes()).then(|| start..start + heading.len())
}
