//! What makes a file unreadable.

use miette::Diagnostic;
use thiserror::Error;

use crate::system::limits;
use crate::system::text::Spanned;

#[derive(Debug, Clone, PartialEq, Eq, Error, Diagnostic)]
pub enum SyntaxError {
    #[error("this {0} is never closed")]
    #[diagnostic(help("Close it, then run again."))]
    Unclosed(&'static str),

    #[error("expected {0} here")]
    #[diagnostic(help("Correct the syntax, then run again."))]
    Expected(&'static str),

    #[error("the file holds a merge conflict marker")]
    #[diagnostic(help("Resolve the conflict, then run again."))]
    Conflict,

    #[error("the file is UTF-16, which Terraform does not read")]
    #[diagnostic(help("Save it as UTF-8."))]
    Utf16,

    #[error("the lines end in a bare CR, which Terraform does not read")]
    #[diagnostic(help("Save the file with LF or CRLF line endings."))]
    BareCarriageReturn,

    #[error("nesting goes deeper than the limit of {}", limits::NESTING)]
    #[diagnostic(help("Flatten the expression, or leave the file out with --exclude."))]
    TooDeep,

    #[error("invalid JSON: {0}")]
    #[diagnostic(help("Correct the syntax, then run again."))]
    Json(String),
}

impl SyntaxError {
    pub(super) fn at<T>(self, offset: usize) -> Result<T, Spanned<Self>> {
        Err(Spanned::new(offset..offset + 1, self))
    }
}
