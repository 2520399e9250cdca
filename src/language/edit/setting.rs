//! Gives a setting in a native block a value, and takes it out again.

use serde_json::Value;

use super::buffer::BlockBuffer;
use super::comment::Comment;
use super::extend::ensure_block;
use super::layout::item_span;
use super::shrink::prune_block;
use super::splice::Splice;
use super::value::native_text;
use crate::language::syntax::Item;

pub(super) fn set(buffer: &mut BlockBuffer, value: &Value, comment: Option<&Comment>) -> Option<()> {
    ensure_block(buffer)?;
    let value = native_text(value);
    if let Some(argument) = buffer.argument() {
        buffer.splice(vec![Splice::replace(argument.body(), value)])?;
        // They gave the reason for the old value.
        drop_our_comments(buffer)?;
    } else {
        buffer.splice(buffer.open(buffer.inner()?))?;
        let (block, line) = (buffer.inner()?, format!("{} = {value}", buffer.target.name));
        let blank_line = block.children().next().is_some_and(Item::is_block).then_some("");
        let lines = buffer.lines(&buffer.inner_indent(block), [line.as_str()].into_iter().chain(blank_line));
        // It goes first, where people write it, and where it cannot seem to share the comment on a list.
        buffer.splice(vec![Splice::insert(buffer.start_of_contents(block)?, lines)])?;
    }
    comment.map_or(Some(()), |comment| buffer.comment_above(&comment.line()))
}

pub(super) fn unset(buffer: &mut BlockBuffer) -> Option<()> {
    drop_our_comments(buffer)?;
    buffer.splice(vec![Splice::delete(item_span(buffer.text(), buffer.argument()?.span()))])?;
    prune_block(buffer)
}

fn drop_our_comments(buffer: &mut BlockBuffer) -> Option<()> {
    buffer.splice(buffer.our_comments_above(buffer.argument()?).into_iter().map(Splice::delete).collect())
}
