//! Where the blocks and arguments of an HCL or JSON file are. Knows nothing of Terraform.
//!
//! A scanner of our own finds the extents. `hcl-edit` parses only the expressions whose value is
//! needed: on whole files it is ten times slower, rejects some valid text and misreads empty
//! heredocs.

mod document;
mod error;
pub mod expression;
pub mod json;
mod lexer;
mod list;
mod node;
mod path;
mod references;
mod scanner;
pub mod yaml;

pub use document::{DataFormat, Document, Item, ItemId};

pub use lexer::{Heredoc, Kind, Lexer, Token};
pub use list::{Element, List};
pub use path::{AttrPath, PathError, PathSet, Step, joined};
pub use references::Reference;
