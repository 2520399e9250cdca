//! The override files that tfsteady writes for modules that are not the user's, and the Terragrunt
//! `generate` blocks that carry them.
//!
//! Users commit these, so their form is a promise: `docs/terragrunt.md` describes it.

mod template;

mod block;
mod file;
mod lists;
mod naming;

pub use block::{BlockEdits, is_retired};
pub use file::{OverrideEdit, OverrideFile, PLACEHOLDER};
pub use lists::ListChange;
pub use naming::{block_name, file_name, is_block_name_below, is_block_name_of, is_our_file_name};
pub use template::{Template, heredoc_of};
