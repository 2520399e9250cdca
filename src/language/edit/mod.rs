//! Changes arguments by splicing bytes into the original text, and reads each result back.
//!
//! The settings in `lifecycle` and `ignore_tags` are edited step by step in a [`buffer::BlockBuffer`], together with
//! the comments that give their reasons. Every other value is edited by [`value`].
//!
//! Nothing here prints a user's file from a syntax tree, and nothing touches the disk.

mod align;
mod argument;
mod buffer;
mod change;
mod comment;
mod error;
mod explanation;
mod extend;
mod json;
mod layout;
mod rewrite;
mod setting;
mod shrink;
mod splice;
mod value;
mod verify;

#[cfg(test)]
mod tests;

pub use align::{aligned, realign};
pub use argument::{Argument, NestedBlock, literal_boolean};
pub use change::{ArgumentEdit, BlockEdit, Edits, ListEdit};
pub use comment::Comment;
pub use error::EditError;
pub use explanation::Explanation;
pub use rewrite::{file_unit, preview, rewrite};
pub use splice::{Splice, apply};
pub use value::{locate, refusals};
