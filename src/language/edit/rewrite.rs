//! Carries out the edits to one file.

use super::buffer::{BlockBuffer, indent_unit};
use super::change::{ArgumentEdit, BlockEdit, Edits, ListEdit};
use super::error::EditError;
use super::splice::{Splice, apply};
use super::{align, extend, json, setting, shrink, value, verify};
use crate::language::syntax::{Document, Item};
use crate::system::text::{Span, Text};

/// The file's new text, confirmed to be the old one with exactly these edits.
pub fn rewrite(document: &Document, edits: &Edits) -> Result<Text, EditError> {
    let all = edits.iter().flat_map(|(&block, edit)| edit.iter().map(move |(argument, edit)| (block, argument, edit)));
    let values: Vec<_> = all.filter(|(_, argument, _)| argument.settings_block().is_none()).collect();
    if values.is_empty() {
        return rewrite_settings(document, edits);
    }
    // The values go first, because they are named by offsets that an edit to a setting could move.
    let new = value::rewrite(document, &values)?;
    let mut new_blocks = new.items().filter(|item| item.is_block());
    let mut settings = Edits::new();
    for old in document.items().filter(|item| item.is_block()) {
        let block = new_blocks.next().filter(|new| new.document.text[new.header()] == document.text[old.header()]);
        let edit = edits.get(&old.id()).map(BlockEdit::settings).unwrap_or_default();
        if !edit.is_empty() {
            settings.insert(block.ok_or_else(|| EditError::shape(old))?.id(), edit);
        }
    }
    if settings.is_empty() { Ok(new.text.clone()) } else { rewrite_settings(&new, &settings) }
}

fn rewrite_settings(document: &Document, edits: &Edits) -> Result<Text, EditError> {
    let unit = file_unit(document);
    let splices = edits.iter().filter(|(_, edit)| !edit.is_empty()).map(|(&block, edit)| {
        let block = document.item(block);
        let (span, text) = edit_block(block, edit, &unit).ok_or_else(|| EditError::shape(block))?;
        Ok(Splice::minimal(&document.text, span, &text))
    });
    let splices: Vec<_> = splices.collect::<Result<_, EditError>>()?;
    let mut text = apply(&document.text, splices.clone());
    if !document.is_json() {
        text = align::realign(&document.text, text, &splices);
    }
    verify::confirm(document, edits, &text).map(|()| text)
}

/// One edit by itself, as an editor or a code review offers it. It is confirmed like a file's edits,
/// and an edit to settings takes time for the block only.
pub fn preview(block: Item, edit: &BlockEdit) -> Option<Splice> {
    let text = &block.document.text;
    if edit.iter().any(|(argument, _)| argument.settings_block().is_none()) {
        let new = rewrite(block.document, &Edits::from([(block.id(), edit.clone())])).ok()?;
        return Some(Splice::minimal(text, 0..text.len(), &new));
    }
    let (span, new) = edit_block(block, edit, &file_unit(block.document))?;
    confirm_alone(block, edit, &text[span.clone()], &new)?;
    if block.document.is_json() {
        return Some(Splice::minimal(text, span, &new));
    }
    let around = align::lines_aligned_with(text, span.clone());
    let old = Text::new(&text[around.clone()]);
    let splice = Splice::minimal(&old, span.start - around.start..span.end - around.start, &new);
    let new = align::realign(&old, apply(&old, vec![splice.clone()]), &[splice]);
    Some(Splice::minimal(text, around, &new))
}

/// Reads the block's old and new text as if each were a whole file.
fn confirm_alone(block: Item, edit: &BlockEdit, old: &[u8], new: &[u8]) -> Option<()> {
    let as_file = |text: &[u8]| {
        if !block.document.is_json() {
            return Text::new(text);
        }
        let depth = 1 + block.label_count();
        let start = format!("{{\"{}\":{}", block.name(), "{\"label\":".repeat(depth - 1));
        Text::new([start.as_bytes(), text, "}".repeat(depth).as_bytes()].concat())
    };
    let old = block.document.rescan(&as_file(old)).ok()?;
    let edits = Edits::from([(old.items().next()?.id(), edit.clone())]);
    verify::confirm(&old, &edits, &as_file(new)).ok()
}

/// One level of indentation, as the first blocks of the file have it.
pub fn file_unit(document: &Document) -> String {
    let blocks = document.items().take(if document.is_json() { 0 } else { 100 });
    indent_unit(blocks).unwrap_or_else(|| "  ".to_owned())
}

fn edit_block(block: Item, edit: &BlockEdit, file_unit: &str) -> Option<(Span, Text)> {
    if block.document.is_json() {
        return Some((block.body(), json::edit(block.body_bytes(), edit)?));
    }
    let mut buffer = BlockBuffer::on(block, file_unit)?;
    for (argument, edit) in edit.iter() {
        buffer.target = argument.clone();
        match edit {
            ArgumentEdit::List(edit) => edit_list(&mut buffer, edit)?,
            ArgumentEdit::Set(value, comment) => setting::set(&mut buffer, value, comment.as_ref())?,
            ArgumentEdit::Unset => setting::unset(&mut buffer)?,
        }
    }
    Some((BlockBuffer::span(block), buffer.text().clone()))
}

fn edit_list(buffer: &mut BlockBuffer, edit: &ListEdit) -> Option<()> {
    if !edit.respelled.is_empty() {
        let list = buffer.argument()?.list()?;
        let respell = |(&index, entry): (&usize, &String)| {
            list.elements.get(index).map(|element| Splice::replace(element.span.clone(), entry.as_str()))
        };
        buffer.splice(edit.respelled.iter().map(respell).collect::<Option<_>>()?)?;
    }
    if !edit.dropped.is_empty() {
        shrink::shrink(buffer, &edit.dropped)?;
    }
    if !edit.additions.is_empty() {
        extend::extend(buffer, edit)?;
    } else if !edit.dropped.is_empty() {
        shrink::prune(buffer)?;
    }
    Some(())
}
