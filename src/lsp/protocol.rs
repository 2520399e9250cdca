//! Between bytes and the protocol's positions, and the parameters that the server reads.

use lsp_types::{CodeActionKind, Position, Range, TextDocumentContentChangeEvent, TextEdit};
use serde::Deserialize;

use crate::language::edit::Splice;
use crate::system::text::{Span, Text};

/// The parameters of every message that is about one document. Clients leave out fields that the
/// protocol requires, so this asks for less than `lsp-types` does.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Params {
    pub text_document: TextDocument,
    #[serde(default)]
    pub content_changes: Vec<TextDocumentContentChangeEvent>,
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
    pub version: Option<i32>,
}

#[derive(Debug, Default, Deserialize)]
pub(super) struct ActionContext {
    only: Option<Vec<CodeActionKind>>,
}

impl ActionContext {
    pub fn wants(&self, kind: &CodeActionKind) -> bool {
        let includes = |wanted: &CodeActionKind| {
            kind.as_str().strip_prefix(wanted.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        self.only.as_ref().is_none_or(|only| only.iter().any(includes))
    }
}

pub(super) fn offset_of(text: &Text, position: Position) -> usize {
    text.offset_at(position.line as usize, position.character as usize)
}

pub(super) fn span_in(text: &Text, range: Range) -> Span {
    let start = offset_of(text, range.start);
    start..offset_of(text, range.end).max(start)
}

pub(super) fn range_of(text: &Text, span: &Span) -> Range {
    let position = |offset| {
        let (line, character) = text.utf16_position(offset);
        Position::new(line as u32, character as u32)
    };
    Range::new(position(span.start), position(span.end))
}

pub(super) fn text_edit(text: &Text, splice: &Splice) -> TextEdit {
    let (mut span, mut new) = (splice.span.clone(), String::from_utf8_lossy(&splice.text).into_owned());
    // Neovim has no line after the last, and leaves an empty one for lines that are put there.
    let newline = text.newline_at(text.len());
    if span.start == text.len()
        && text.ends_with(newline.as_bytes())
        && let Some(lines) = new.strip_suffix(newline)
    {
        (span, new) = (span.start - newline.len()..span.start - newline.len(), [newline, lines].concat());
    }
    TextEdit::new(range_of(text, &span), new)
}
