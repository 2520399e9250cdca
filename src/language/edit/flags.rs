//! Sets an argument of a native block to true or false, and takes it out again.

use super::comment::Comment;
use super::extend::ensure_block;
use super::shrink::{item_span, prune_block};
use super::splice::Splice;
use super::window::Window;
use crate::language::syntax::Item;

pub(super) fn set(window: &mut Window, value: bool, comment: Option<&Comment>) -> Option<()> {
    ensure_block(window)?;
    if let Some(argument) = window.argument() {
        window.splice(vec![Splice::replace(argument.body(), value.to_string())])?;
        // They gave the reason for the old value.
        drop_our_comments(window)?;
    } else {
        window.splice(window.open(window.inner()?))?;
        let (block, line) = (window.inner()?, format!("{} = {value}", window.target.name));
        let blank_line = block.children().next().is_some_and(Item::is_block).then_some("");
        let lines = window.lines(&window.inner_indent(block), [line.as_str()].into_iter().chain(blank_line));
        // It goes first, where people write it, and where it cannot seem to share the comment on a list.
        window.splice(vec![Splice::insert(window.start_of_contents(block)?, lines)])?;
    }
    comment.map_or(Some(()), |comment| window.comment_above(&comment.line()))
}

pub(super) fn unset(window: &mut Window) -> Option<()> {
    drop_our_comments(window)?;
    window.splice(vec![Splice::delete(item_span(window, window.argument()?))])?;
    prune_block(window)
}

fn drop_our_comments(window: &mut Window) -> Option<()> {
    window.splice(window.our_comments_above(window.argument()?).into_iter().map(Splice::delete).collect())
}
