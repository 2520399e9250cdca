//! The few shapes of the protocol that the server reads and writes.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::edit::Splice;
use crate::syntax::{Span, Text};

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Position {
    pub line: usize,
    /// In UTF-16 units.
    pub character: usize,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Range {
    pub start: Position,
    pub end: Position,
}

/// The parameters of every message that is about one document.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Params {
    pub text_document: TextDocument,
    #[serde(default)]
    pub content_changes: Vec<ContentChange>,
    #[serde(default)]
    pub position: Position,
    #[serde(default)]
    pub range: Range,
    #[serde(default)]
    pub context: ActionContext,
}

#[derive(Debug, Deserialize)]
pub(super) struct TextDocument {
    pub uri: String,
    pub text: Option<String>,
    pub version: Option<i64>,
}

#[derive(Debug, Deserialize)]
pub(super) struct ContentChange {
    pub range: Option<Range>,
    pub text: String,
}

#[derive(Debug, Default, Deserialize)]
pub(super) struct ActionContext {
    pub only: Option<Vec<String>>,
}

impl ActionContext {
    pub fn wants(&self, kind: &str) -> bool {
        let includes =
            |wanted: &String| kind.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        self.only.as_ref().is_none_or(|only| only.iter().any(includes))
    }
}

impl Position {
    fn at(text: &Text, offset: usize) -> Self {
        let (line, character) = text.utf16_position(offset);
        Self { line, character }
    }

    pub fn offset(self, text: &Text) -> usize {
        text.offset_at(self.line, self.character)
    }
}

impl Range {
    pub fn of(text: &Text, span: &Span) -> Self {
        Self { start: Position::at(text, span.start), end: Position::at(text, span.end) }
    }

    pub fn span(self, text: &Text) -> Span {
        let start = self.start.offset(text);
        start..self.end.offset(text).max(start)
    }
}

pub(super) fn text_edit(text: &Text, splice: &Splice) -> Value {
    let (mut span, mut new) = (splice.span.clone(), String::from_utf8_lossy(&splice.text).into_owned());
    // Neovim has no line after the last, and leaves an empty one for lines that are put there.
    let newline = text.newline_at(text.len());
    if span.start == text.len()
        && text.ends_with(newline.as_bytes())
        && let Some(lines) = new.strip_suffix(newline)
    {
        (span, new) = (span.start - newline.len()..span.start - newline.len(), [newline, lines].concat());
    }
    json!({ "range": Range::of(text, &span), "newText": new })
}
