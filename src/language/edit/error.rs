//! Why an edit was not made.

use miette::Diagnostic;
use thiserror::Error;

use crate::language::syntax::Item;

/// Each is worded to follow the name of the file.
#[derive(Debug, Clone, PartialEq, Eq, Error, Diagnostic)]
#[diagnostic(help("Make this change by hand, and please report the shape of the file as a bug."))]
pub enum EditError {
    #[error("was left as it is, because the block on line {line} has a shape that tfsteady cannot edit")]
    Shape { line: usize },

    #[error("was left as it is, because the block on line {line} did not read back as intended after the edit")]
    Block { line: usize },

    #[error("was left as it is, because it could not be read again after the edit")]
    Unreadable,

    #[error("was left as it is, because its override {file} did not read back as intended")]
    Override { file: String },
}

impl EditError {
    pub fn shape(block: Item) -> Self {
        Self::Shape { line: line_of(block) }
    }

    pub fn block(block: Item) -> Self {
        Self::Block { line: line_of(block) }
    }
}

fn line_of(block: Item) -> usize {
    block.document.text.line_index(block.span().start) + 1
}
