//! Adds entries to a list in a native block, making the nested block and the list where needed.

use super::buffer::BlockBuffer;
use super::change::{Addition, ListEdit};
use super::comment::Comment;
use super::splice::Splice;
use crate::language::syntax::{Element, Item, List};

/// A new list stays on one line up to this many entries, and this many bytes of them.
const SHORT_LIST: (usize, usize) = (2, 60);

pub(super) fn ensure_block(buffer: &mut BlockBuffer) -> Option<()> {
    if buffer.inner().is_some() {
        return Some(());
    }
    buffer.splice(buffer.open(buffer.outer()?))?;
    let outer = buffer.outer()?;
    let after_blank_line = !buffer.text()[outer.body()][1..].trim_ascii_start().starts_with(b"}");
    buffer.splice(vec![append(
        buffer,
        outer,
        after_blank_line,
        &[&format!("{} {{", buffer.target.settings_block()?), "}"],
    )?])
}

pub(super) fn extend(
    buffer: &mut BlockBuffer,
    ListEdit { additions, is_multiline, is_templated, .. }: &ListEdit,
) -> Option<()> {
    ensure_block(buffer)?;
    if buffer.argument().is_none() {
        buffer.splice(buffer.open(buffer.inner()?))?;
        let inner = buffer.inner()?;
        let after_blank_line = inner.children().last().is_some_and(Item::is_block);
        buffer.splice(vec![append(buffer, inner, after_blank_line, &[&format!("{} = []", buffer.target.name)])?])?;
    }
    if buffer.argument()?.body_bytes() == b"[]" && (*is_multiline || !fits_one_line(additions)) {
        buffer.splice(buffer.open(buffer.inner()?))?;
        let argument = buffer.argument()?;
        let indent = buffer.text().indent_at(argument.span().start);
        buffer.splice(vec![Splice::insert(argument.body().start + 1, format!("{}{indent}", buffer.newline))])?;
    }
    additions
        .iter()
        .try_for_each(|addition| if *is_templated { add_first(buffer, addition) } else { add(buffer, addition) })
}

fn fits_one_line(additions: &[Addition]) -> bool {
    let entries = || additions.iter().flat_map(|addition| &addition.entries);
    let needs_several_comments = additions.len() > 1 && additions.iter().any(|addition| addition.comment.is_some());
    !needs_several_comments
        && entries().count() <= SHORT_LIST.0
        && entries().map(String::len).sum::<usize>() <= SHORT_LIST.1
}

fn append(buffer: &BlockBuffer, block: Item, after_blank_line: bool, lines: &[&str]) -> Option<Splice> {
    let lines = after_blank_line.then_some(&"").into_iter().chain(lines);
    Some(Splice::insert(buffer.end_of_contents(block.body())?, buffer.lines(&buffer.inner_indent(block), lines)))
}

fn add(buffer: &mut BlockBuffer, addition: &Addition) -> Option<()> {
    let list = buffer.argument()?.list()?;
    if buffer.text().begins_line(list.close()) {
        return buffer.splice(add_lines(buffer, &list, addition)?);
    }
    let entries = add_inline(buffer, &list, &addition.entries);
    let Some(comment) = &addition.comment else {
        return buffer.splice([entries].into_iter().chain(name_old_entries(buffer, &list)).collect());
    };
    buffer.splice(vec![entries])?;
    let line = if list.elements.is_empty() { comment.line() } else { comment.line_about(&addition.entries) };
    buffer.comment_above(&line)
}

/// Adds entries at the start of a list in a template. Later in the list, a `${}` or `%{}` part may or may not
/// end in a comma, so there is no telling whether the entries need one before them.
fn add_first(buffer: &mut BlockBuffer, Addition { entries, comment }: &Addition) -> Option<()> {
    let (list, text) = (buffer.argument()?.list()?, buffer.text());
    let start = list.span.start + 1;
    let splice = if text.ends_line(start) {
        let lines = entries.iter().map(|entry| format!("{entry},"));
        Splice::insert(text.next_line(start), buffer.lines(&entry_indent(buffer, &list), lines))
    } else {
        let gap = if text.skip_blanks(start) == start { " " } else { "" };
        Splice::insert(start, format!("{},{gap}", entries.join(", ")))
    };
    buffer.splice(vec![splice])?;
    // Inside the list, the comment would seem to be about the entries that follow too.
    comment.as_ref().map_or(Some(()), |comment| buffer.comment_above(&comment.line_about(entries)))
}

/// A comment of ours that names no entries is about the whole list. When an entry without a reason is added,
/// the comment gets the names of the old entries, so that it does not cover the new one.
fn name_old_entries(buffer: &BlockBuffer, list: &List) -> Option<Splice> {
    let text = buffer.text();
    let [line] = &buffer.our_comments_above(buffer.argument()?)[..] else { return None };
    if list.elements.is_empty() || Comment::named_entries(&text.str(line.clone())).is_some() {
        return None;
    }
    let entries: Vec<_> = list.elements.iter().map(|element| text.str(element.span.clone())).collect();
    let start = text.skip_blanks(line.start);
    let named = format!("# {}", Comment::heading(&entries));
    let is_one_line = text[start..].starts_with(b"# ") && !named.contains('\n');
    is_one_line.then(|| Splice::replace(start..start + "# ".len(), named))
}

fn add_inline(buffer: &BlockBuffer, list: &List, entries: &[String]) -> Splice {
    let entries = entries.join(", ");
    let end = buffer.text().skip_blanks_back(list.close());
    match list.elements.last().map(|last| last.comma) {
        None if list.comments.first().is_some_and(|comment| comment.start == list.span.start + 1) => {
            Splice::insert(list.span.start + 1, entries + " ")
        }
        None => Splice::insert(list.span.start + 1, entries),
        Some(None) => Splice::insert(end, format!(", {entries}")),
        Some(Some(comma)) if comma + 1 == end => Splice::insert(end, format!(" {entries},")),
        // The list ends in a comment. `terraform fmt` wants a space between the new comma and the bracket.
        Some(Some(_)) => Splice::insert(end, format!(" {entries}, ")),
    }
}

fn entry_indent(buffer: &BlockBuffer, list: &List) -> String {
    let text = buffer.text();
    match list.elements.iter().rfind(|element| text.begins_line(element.span.start)) {
        Some(element) => text.indent_at(element.span.start),
        None => text.indent_at(list.span.start) + &buffer.unit,
    }
}

fn add_lines(buffer: &BlockBuffer, list: &List, addition: &Addition) -> Option<Vec<Splice>> {
    let mut lines: Vec<_> = addition.comment.iter().map(|comment| comment.line()).collect();
    lines.extend(addition.entries.iter().map(|entry| format!("{entry},")));

    // Below a comment, entries without one of their own would seem to have its reason.
    let start = match above_comments(buffer, list) {
        Some(start) if addition.comment.is_none() => start,
        _ => buffer.end_of_contents(list.span.clone())?,
    };
    let mut splices = Vec::new();
    if let Some(last) = list.elements.last().filter(|last| last.comma.is_none() && last.span.end <= start) {
        // This list has no trailing comma, and keeps having none.
        splices.push(Splice::insert(last.span.end, ","));
        lines.last_mut()?.pop();
    }
    splices.push(Splice::insert(start, buffer.lines(&entry_indent(buffer, list), lines)));
    Some(splices)
}

/// Where entries can go above the first comment that begins a line of the list.
fn above_comments(buffer: &BlockBuffer, list: &List) -> Option<usize> {
    let first = list.comments.iter().find(|comment| buffer.text().begins_line(comment.start))?;
    let start = buffer.end_of_contents(list.span.start..first.start)?;
    let splits_an_entry = |element: &Element| element.span.start < start && start < element.end_with_comma();
    (!list.elements.iter().any(splits_an_entry)).then_some(start)
}
