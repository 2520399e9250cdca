//! Why an edit was not made.

use miette::Diagnostic;
use thiserror::Error;

use crate::language::syntax::Item;

const REPORT_IT: &str = "Make this change by hand, and please report the shape of the file as a bug.";

/// Each is worded to follow the name of the file.
#[derive(Debug, Clone, PartialEq, Eq, Error, Diagnostic)]
pub enum EditError {
    #[error("was left as it is, because the block on line {line} has a shape that tfsteady cannot edit")]
    #[diagnostic(help("{REPORT_IT}"))]
    Shape { line: usize },

    #[error("was left as it is, because the block on line {line} did not read back as intended after the edit")]
    #[diagnostic(help("{REPORT_IT}"))]
    Block { line: usize },

    #[error("was left as it is, because it could not be read again after the edit")]
    #[diagnostic(help("{REPORT_IT}"))]
    Unreadable,

    #[error("was left as it is, because its override {file} did not read back as intended")]
    #[diagnostic(help("{REPORT_IT}"))]
    Override { file: String },

    #[error("was left as it is, because the value on line {line} {cause}")]
    #[diagnostic(help("Write this value by hand."))]
    Value { line: usize, cause: Unwritable },
}

/// Why a value cannot be written. Each is worded to follow "the value".
#[derive(Debug, Clone, Copy, PartialEq, Eq, Error)]
pub enum Unwritable {
    #[error("is computed, and not written out")]
    Computed,
    #[error("is shared through a YAML anchor")]
    Shared,
    #[error("would get two edits that contradict each other")]
    Overlap,
    #[error("has no such member, or has it twice")]
    NoSuchPlace,
    #[error("has a form that tfsteady does not edit, such as a YAML tag or a second document")]
    Layout,
    #[error("did not read back as intended after the edit")]
    NotReadBack,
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
