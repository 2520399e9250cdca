//! Takes entries out of a list in a native block, with the comments that tfsteady wrote for them, and
//! then the list and the nested block if nothing is left in them.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::HashSet;

use super::buffer::BlockBuffer;
use super::comment::Comment;
use super::layout::{element_spans, item_span, own_lines};
use super::splice::Splice;
use crate::language::syntax::{Item, List};
use crate::system::text::Span;

pub(super) fn shrink(buffer: &mut BlockBuffer, dropped: &BTreeSet<usize>) -> Option<()> {
    let argument = buffer.argument()?;
    let list = argument.list()?;
    let mut spans = element_spans(buffer.text(), &list, dropped);
    spans.extend(comments_inside(buffer, &list, dropped));
    spans.extend(comments_above(buffer, argument, &list, dropped));
    spans.extend(needless_names(buffer, argument, &list, dropped));
    buffer.splice(spans.into_iter().map(Splice::delete).collect())
}

pub(super) fn prune(buffer: &mut BlockBuffer) -> Option<()> {
    let argument = buffer.argument()?;
    if holds_nothing(argument) {
        buffer.splice(vec![Splice::delete(item_span(buffer.text(), argument.span()))])?;
    }
    prune_block(buffer)
}

pub(super) fn prune_block(buffer: &mut BlockBuffer) -> Option<()> {
    let inner = buffer.inner()?;
    if holds_nothing(inner) {
        buffer.splice(vec![Splice::delete(item_span(buffer.text(), inner.span()))])?;
    }
    Some(())
}

/// Brackets that hold nothing, not even a comment.
fn holds_nothing(item: Item) -> bool {
    let bytes = item.body_bytes();
    bytes[1..bytes.len() - 1].trim_ascii().is_empty()
}

/// Our comments in the list whose entries are all dropped. A comment is about the entries up to the next comment.
fn comments_inside(buffer: &BlockBuffer, list: &List, dropped: &BTreeSet<usize>) -> Vec<Span> {
    let text = buffer.text();
    let headings: Vec<_> = list.comments.iter().filter(|comment| text.begins_line(comment.start)).collect();
    let first_after = |offset| list.elements.partition_point(|element| element.span.start < offset);
    let obsolete = headings.iter().enumerate().filter(|(position, comment)| {
        let end = headings.get(position + 1).map_or(list.span.end, |next| next.start);
        let mut entries = first_after(comment.end)..first_after(end);
        Comment::is_ours(&text.str(Span::clone(comment)))
            && !entries.is_empty()
            && entries.all(|entry| dropped.contains(&entry))
    });
    obsolete.filter_map(|(_, comment)| own_lines(buffer.text(), Span::clone(comment))).collect()
}

/// Our comments above the argument whose entries are all dropped.
fn comments_above(buffer: &BlockBuffer, argument: Item, list: &List, dropped: &BTreeSet<usize>) -> Vec<Span> {
    let text = buffer.text();
    let ours: Vec<_> =
        buffer.our_comments_above(argument).into_iter().map(|span| (text.str(span.clone()), span)).collect();
    let named: HashSet<_> = ours.iter().filter_map(|(line, _)| Comment::named_entries(line)).flatten().collect();
    let is_about = |entries: HashSet<_>| {
        let has_unnamed = entries.iter().any(|entry: &Cow<str>| !named.contains(&**entry));
        move |line: &str| match Comment::named_entries(line) {
            Some(named_entries) => named_entries.iter().any(|&entry| entries.contains(entry)),
            None => has_unnamed,
        }
    };
    let entries = |are_dropped: bool| {
        let indices = (0..list.elements.len()).filter(|index| dropped.contains(index) == are_dropped);
        indices.map(|index| text.str(list.elements[index].span.clone())).collect()
    };
    let (is_about_dropped, is_about_kept) = (is_about(entries(true)), is_about(entries(false)));
    let obsolete = ours.iter().filter(|(line, _)| is_about_dropped(line) && !is_about_kept(line));
    obsolete.map(|(_, span)| span.clone()).collect()
}

/// The names in our only comment above the argument, if they are exactly the entries that are left.
fn needless_names(buffer: &BlockBuffer, argument: Item, list: &List, dropped: &BTreeSet<usize>) -> Option<Span> {
    let text = buffer.text();
    let [line] = &buffer.our_comments_above(argument)[..] else { return None };
    let kept =
        list.elements.get(..*dropped.first()?).filter(|kept| kept.len() + dropped.len() == list.elements.len())?;
    let entries: Vec<_> = kept.iter().map(|element| text.str(element.span.clone())).collect();
    let heading = Comment::heading(&entries);
    let start = text.skip_blanks(line.start) + "# ".len();
    text[start..].starts_with(heading.as_bytes()).then(|| start..start + heading.len())
}
