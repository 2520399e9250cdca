//! Adds entries to a list in a native block, making the nested block and the list where needed.

use super::change::{Addition, ListEdit};
use super::comment::Comment;
use super::splice::Splice;
use super::window::Window;
use crate::language::syntax::{Element, Item, List};

/// A new list stays on one line up to this many entries, and this many bytes of them.
const SHORT_LIST: (usize, usize) = (2, 60);

pub(super) fn ensure_block(window: &mut Window) -> Option<()> {
    if window.inner().is_some() {
        return Some(());
    }
    window.splice(window.open(window.outer()?))?;
    let outer = window.outer()?;
    let after_blank_line = !window.text()[outer.body()][1..].trim_ascii_start().starts_with(b"}");
    window.splice(vec![append(window, outer, after_blank_line, &[&format!("{} {{", window.target.block), "}"])?])
}

pub(super) fn extend(window: &mut Window, ListEdit { additions, is_tall, is_templated, .. }: &ListEdit) -> Option<()> {
    ensure_block(window)?;
    if window.argument().is_none() {
        window.splice(window.open(window.inner()?))?;
        let inner = window.inner()?;
        let after_blank_line = inner.children().last().is_some_and(Item::is_block);
        window.splice(vec![append(window, inner, after_blank_line, &[&format!("{} = []", window.target.name)])?])?;
    }
    if window.argument()?.body_bytes() == b"[]" && (*is_tall || !fits_one_line(additions)) {
        window.splice(window.open(window.inner()?))?;
        let argument = window.argument()?;
        let indent = window.text().indent_at(argument.span().start);
        window.splice(vec![Splice::insert(argument.body().start + 1, format!("{}{indent}", window.newline))])?;
    }
    additions
        .iter()
        .try_for_each(|addition| if *is_templated { add_first(window, addition) } else { add(window, addition) })
}

fn fits_one_line(additions: &[Addition]) -> bool {
    let entries = || additions.iter().flat_map(|addition| &addition.entries);
    let needs_several_comments = additions.len() > 1 && additions.iter().any(|addition| addition.comment.is_some());
    !needs_several_comments
        && entries().count() <= SHORT_LIST.0
        && entries().map(String::len).sum::<usize>() <= SHORT_LIST.1
}

fn append(window: &Window, block: Item, after_blank_line: bool, lines: &[&str]) -> Option<Splice> {
    let lines = after_blank_line.then_some(&"").into_iter().chain(lines);
    Some(Splice::insert(window.end_of_contents(block.body())?, window.lines(&window.inner_indent(block), lines)))
}

fn add(window: &mut Window, addition: &Addition) -> Option<()> {
    let list = window.argument()?.list()?;
    if window.text().begins_line(list.close()) {
        return window.splice(add_lines(window, &list, addition)?);
    }
    let entries = add_inline(window, &list, &addition.entries);
    let Some(comment) = &addition.comment else {
        return window.splice([entries].into_iter().chain(name_subjects(window, &list)).collect());
    };
    window.splice(vec![entries])?;
    let line = if list.elements.is_empty() { comment.line() } else { comment.line_about(&addition.entries) };
    window.comment_above(&line)
}

/// A template part may give nothing, or end in a comma. Only right after the bracket is it sure which commas it takes.
fn add_first(window: &mut Window, Addition { entries, comment }: &Addition) -> Option<()> {
    let (list, text) = (window.argument()?.list()?, window.text());
    let start = list.span.start + 1;
    let splice = if text.ends_line(start) {
        let lines = entries.iter().map(|entry| format!("{entry},"));
        Splice::insert(text.next_line(start), window.lines(&entry_indent(window, &list), lines))
    } else {
        let gap = if text.skip_blanks(start) == start { " " } else { "" };
        Splice::insert(start, format!("{},{gap}", entries.join(", ")))
    };
    window.splice(vec![splice])?;
    // Inside the list, it would seem to speak of the entries that follow.
    comment.as_ref().map_or(Some(()), |comment| window.comment_above(&comment.line_about(entries)))
}

/// Our one comment above the list speaks of all its entries. Before it seems to speak of a new one
/// too, it has to name the old ones.
fn name_subjects(window: &Window, list: &List) -> Option<Splice> {
    let text = window.text();
    let [line] = &window.our_comments_above(window.argument()?)[..] else { return None };
    if list.elements.is_empty() || Comment::subjects(&text.str(line.clone())).is_some() {
        return None;
    }
    let entries: Vec<_> = list.elements.iter().map(|element| text.str(element.span.clone())).collect();
    let start = text.skip_blanks(line.start);
    let named = format!("# {}", Comment::heading(&entries));
    let is_one_line = text[start..].starts_with(b"# ") && !named.contains('\n');
    is_one_line.then(|| Splice::replace(start..start + "# ".len(), named))
}

fn add_inline(window: &Window, list: &List, entries: &[String]) -> Splice {
    let entries = entries.join(", ");
    let end = window.text().skip_blanks_back(list.close());
    match list.elements.last().map(|last| last.comma) {
        None if list.comments.first().is_some_and(|comment| comment.start == list.span.start + 1) => {
            Splice::insert(list.span.start + 1, entries + " ")
        }
        None => Splice::insert(list.span.start + 1, entries),
        Some(None) => Splice::insert(end, format!(", {entries}")),
        Some(Some(comma)) if comma + 1 == end => Splice::insert(end, format!(" {entries},")),
        // After a comment, so there is no space before the bracket yet, as a comma wants.
        Some(Some(_)) => Splice::insert(end, format!(" {entries}, ")),
    }
}

fn entry_indent(window: &Window, list: &List) -> String {
    let text = window.text();
    match list.elements.iter().rfind(|element| text.begins_line(element.span.start)) {
        Some(element) => text.indent_at(element.span.start),
        None => text.indent_at(list.span.start) + &window.unit,
    }
}

fn add_lines(window: &Window, list: &List, addition: &Addition) -> Option<Vec<Splice>> {
    let mut lines: Vec<_> = addition.comment.iter().map(|comment| comment.line()).collect();
    lines.extend(addition.entries.iter().map(|entry| format!("{entry},")));

    // Below a comment, entries without one of their own would seem to have its reason.
    let start = match above_comments(window, list) {
        Some(start) if addition.comment.is_none() => start,
        _ => window.end_of_contents(list.span.clone())?,
    };
    let mut splices = Vec::new();
    if let Some(last) = list.elements.last().filter(|last| last.comma.is_none() && last.span.end <= start) {
        // This list has no trailing comma, and keeps having none.
        splices.push(Splice::insert(last.span.end, ","));
        lines.last_mut()?.pop();
    }
    splices.push(Splice::insert(start, window.lines(&entry_indent(window, list), lines)));
    Some(splices)
}

/// Where entries can go above the first comment that begins a line of the list.
fn above_comments(window: &Window, list: &List) -> Option<usize> {
    let first = list.comments.iter().find(|comment| window.text().begins_line(comment.start))?;
    let start = window.end_of_contents(list.span.start..first.start)?;
    let splits_an_entry = |element: &Element| element.span.start < start && start < element.end_with_comma();
    (!list.elements.iter().any(splits_an_entry)).then_some(start)
}
