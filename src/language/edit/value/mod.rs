//! Sets any value in a file, with the smallest edit.
//!
//! The file is read into a tree of [`ValueNode`]s, which is alike for every notation. The edits are looked up in
//! that tree (`target`), compared with it (`difference`) and written in its notation (`write`). Then the new text is
//! read again, and compared with the old tree and the edits (`confirm`).

mod confirm;
mod difference;
mod heredoc;
mod node;
mod read;
mod target;
mod write;

#[cfg(test)]
mod tests;

use serde_json::Value;

use self::node::{Comparison, Notation};
use self::target::{NodeEdit, Target};
use self::write::{Printer, ValueWriter};
use super::align::realign;
use super::argument::Argument;
use super::change::ArgumentEdit;
use super::error::{EditError, Unwritable};
use super::splice::apply;
use crate::language::syntax::{Document, Item, ItemId};
use crate::system::text::Span;

/// The document with these edits, each of which is to an argument of the block named with it.
pub(super) fn rewrite(
    document: &Document,
    edits: &[(ItemId, &Argument, &ArgumentEdit)],
) -> Result<Document, EditError> {
    let text = &document.text;
    let refused = |offset: usize, cause| EditError::Value { line: text.line_index(offset) + 1, cause };
    let root = read::document(document).map_err(|error| refused(error.span.start, error.value))?;
    let mut all = NodeEdit::default();
    for &(block, argument, edit) in edits {
        let added = Target::find(&root, document.item(block), argument).and_then(|target| all.add(&target, edit));
        added.map_err(|error| refused(error.span.start, error.value))?;
    }
    let unit = root.indent_unit(text);
    let mut writer = ValueWriter::new(text, &unit);
    difference::write(&mut writer, &root, &all).map_err(|error| refused(error.span.start, error.value))?;
    let splices = writer.finish();
    let mut new = apply(text, splices.clone());
    if document.is_native() {
        new = realign(text, new, &splices);
    }
    let new = document.rescan(&new).map_err(|_| EditError::Unreadable)?;
    let new_root = read::document(&new).map_err(|_| EditError::Unreadable)?;
    confirm::is_edited(&root, &all, &new_root).map_err(|offset| refused(offset, Unwritable::NotReadBack))?;
    Ok(new)
}

/// For each argument, where its value is written, or else the nearest thing around it that exists.
pub fn locate(document: &Document, arguments: &[(ItemId, &Argument)]) -> Vec<Option<Span>> {
    let root = read::document(document).ok();
    let span = |&(block, argument): &(ItemId, &Argument)| {
        let target = Target::find(root.as_ref()?, document.item(block), argument);
        Some(target.map_or_else(|error| error.span, |target| target.span))
    };
    arguments.iter().map(span).collect()
}

/// For each edit, why it could not be made even if it were the only one. The file is read once.
pub fn refusals(document: &Document, edits: &[(ItemId, &Argument, &ArgumentEdit)]) -> Vec<Option<Unwritable>> {
    let root = match read::document(document) {
        Ok(root) => root,
        Err(error) => return vec![Some(error.value); edits.len()],
    };

    let attempt = |&(block, argument, edit): &(ItemId, &Argument, &ArgumentEdit)| {
        let mut only = NodeEdit::default();
        only.add(&Target::find(&root, document.item(block), argument)?, edit)?;
        difference::write(&mut ValueWriter::dry_run(&document.text), &root, &only)
    };
    edits.iter().map(|edit| attempt(edit).err().map(|error| error.value)).collect()
}

/// Whether an argument is written out, and has this value.
pub(super) fn has_value(argument: Item, value: &Value) -> bool {
    read::argument(argument).is_some_and(|node| node.holds(value, Comparison::Converting))
}

/// The value as a native expression on one line.
pub(super) fn native_text(value: &Value) -> String {
    Printer::inline(Notation::Native).value(value)
}
