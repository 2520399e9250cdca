//! Changes the arguments of `lifecycle` and `ignore_tags` blocks by splicing bytes into the original text.
//!
//! Nothing here prints a user's file from a syntax tree, and nothing touches the disk.

mod align;
mod argument;
mod buffer;
mod change;
mod comment;
mod error;
mod extend;
mod json;
mod rewrite;
mod setting;
mod shrink;
mod splice;
mod verify;

#[cfg(test)]
mod tests;

pub use align::{aligned, realign};
pub use argument::{Argument, literal_boolean};
pub use change::{ArgumentEdit, BlockEdit, Edits, ListEdit};
pub use comment::Comment;
pub use error::EditError;
pub use rewrite::{file_unit, preview, rewrite};
pub use splice::{Splice, apply};
