//! Reads an edited file again, and confirms that it is the old file with the intended edits to settings.

use super::argument::Argument;
use super::change::{ArgumentEdit, BlockEdit, Edits, ListEdit};
use super::error::EditError;
use super::value::has_value;
use crate::language::syntax::{Document, Item};
use crate::system::text::Text;

pub(super) fn confirm(old: &Document, edits: &Edits, new: &Text) -> Result<(), EditError> {
    let new = old.rescan(new).map_err(|_| EditError::Unreadable)?;
    let mut new_items = new.items();
    for before in old.items() {
        let is_intended = new_items.next().is_some_and(|after| match edits.get(&before.id()) {
            None => same_text(before, after),
            Some(edit) => is_edited(before, after, edit),
        });
        if !is_intended {
            return Err(EditError::block(before));
        }
    }
    if new_items.next().is_none() { Ok(()) } else { Err(EditError::Unreadable) }
}

fn is_edited(before: Item, after: Item, edit: &BlockEdit) -> bool {
    let is_done = |(argument, edit): (&Argument, &ArgumentEdit)| {
        argument.settings_block().is_some_and(|block| after.blocks(block).count() <= 1)
            && match edit {
                ArgumentEdit::List(edit) => has_entries(before, after, argument, edit),
                ArgumentEdit::Set(value, _) => argument.find(after).is_some_and(|argument| has_value(argument, value)),
                ArgumentEdit::Unset => argument.find(after).is_none(),
            }
    };
    [0, 1].map(|index| before.label(index)) == [0, 1].map(|index| after.label(index))
        && pairwise(other_items(before, edit), other_items(after, edit), same_text)
        && edit.iter().all(is_done)
}

fn has_entries(before: Item, after: Item, argument: &Argument, edit: &ListEdit) -> bool {
    // The order of the entries means nothing, and a new one may go above a comment.
    let sorted = |mut entries: Vec<String>| {
        entries.sort_unstable();
        entries
    };
    entries(after, argument)
        .is_some_and(|actual| expected_entries(before, argument, edit).map(sorted) == Some(sorted(actual)))
}

fn pairwise<'a>(
    old: impl Iterator<Item = Item<'a>>,
    mut new: impl Iterator<Item = Item<'a>>,
    mut agree: impl FnMut(Item<'a>, Item<'a>) -> bool,
) -> bool {
    old.into_iter().all(|before| new.next().is_some_and(|after| agree(before, after))) && new.next().is_none()
}

/// Alignment and the opening of a one-line block move white space, and nothing else.
fn same_text(before: Item, after: Item) -> bool {
    let visible = |byte: &&u8| !byte.is_ascii_whitespace();
    let (old, new) = (before.body_bytes(), after.body_bytes());
    before.name() == after.name() && (old == new || old.iter().filter(visible).eq(new.iter().filter(visible)))
}

/// All that a block holds apart from the arguments that are edited.
fn other_items<'a>(outer: Item<'a>, edit: &BlockEdit) -> impl Iterator<Item = Item<'a>> {
    let is_entered = |item: &Item| {
        item.is_block() && edit.iter().any(|(argument, _)| argument.settings_block() == Some(&item.name()))
    };
    let inside = outer.children().filter(is_entered).flat_map(Item::children);
    let inside = inside.filter(|item| !edit.iter().any(|(argument, _)| item.is_named(&argument.name)));
    outer.children().filter(move |item| !is_entered(item)).chain(inside)
}

fn entries(outer: Item, argument: &Argument) -> Option<Vec<String>> {
    let Some(argument) = argument.find(outer) else {
        return Some(Vec::new());
    };
    let text = &outer.document.text;
    let elements = argument.list()?.elements.into_iter();
    if outer.document.is_json() {
        return elements.map(|element| serde_json::from_slice(&text[element.span]).ok()).collect();
    }
    Some(elements.map(|element| text.str(element.span).into_owned()).collect())
}

fn expected_entries(before: Item, argument: &Argument, edit: &ListEdit) -> Option<Vec<String>> {
    let kept = entries(before, argument)?.into_iter().enumerate().filter(|(index, _)| !edit.dropped.contains(index));
    let kept = kept.map(|(index, entry)| edit.respelled.get(&index).cloned().unwrap_or(entry));
    Some(kept.chain(edit.added().cloned()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::syntax::AttrPath;

    #[test]
    fn an_edit_that_cannot_be_confirmed_is_not_offered() {
        let edit = ListEdit::adding(&[AttrPath::attribute("y")], None).into();
        for (lifecycles, is_offered) in [(1, true), (2, false)] {
            let text = format!("resource \"t\" \"a\" {{\n{}}}\n", "  lifecycle {}\n".repeat(lifecycles));
            let document = Document::native(&Text::new(text)).unwrap();
            assert_eq!(crate::language::edit::preview(document.items().next().unwrap(), &edit).is_some(), is_offered);
        }
    }

    #[test]
    fn anything_but_the_intended_edit_is_refused() {
        let resource = |name: &str, value: &str, list: &str| {
            format!(
                "resource \"t\" \"{name}\" {{\n  v = {value}\n  lifecycle {{\n    ignore_changes = {list}\n  }}\n}}\n"
            )
        };
        let old = Document::native(&Text::new(resource("a", "1", "[x]") + &resource("b", "1", "[]"))).unwrap();
        let edits = Edits::from([(
            old.items().next().unwrap().id(),
            ListEdit::adding(&[AttrPath::attribute("y")], None).into(),
        )]);
        let check = |first: String, second: String| confirm(&old, &edits, &Text::new(first + &second)).is_ok();

        assert!(check(resource("a", "1", "[x, y]"), resource("b", "1", "[]")));
        assert!(!check(resource("a", "1", "[y]"), resource("b", "1", "[]")));
        assert!(!check(resource("a", "2", "[x, y]"), resource("b", "1", "[]")));
        assert!(!check(resource("a", "1", "[x]"), resource("b", "1", "[y]")));
        assert!(!check(resource("a", "1", "[x, y]"), String::new()));
        assert!(!check(resource("a", "1", "[x, y"), resource("b", "1", "[]")));
    }
}
