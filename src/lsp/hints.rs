//! The inlay hint after each argument that is ignored.

use lsp_types::{InlayHint, MarkupContent, MarkupKind, Range};

use super::buffers::{Buffer, Buffers};
use super::protocol::range_of;
use crate::commands::ignored::IgnoredArgument;
use crate::report::editor;

pub(super) fn within(buffers: &Buffers, buffer: &Buffer, range: Range) -> Vec<InlayHint> {
    let mut hints: Vec<_> = buffers.ignored_arguments(buffer).iter().map(|argument| hint(buffer, argument)).collect();
    // A client that names no range gets them all.
    if range != Range::default() {
        hints.retain(|hint| (range.start.line..=range.end.line).contains(&hint.position.line));
    }
    hints
}

/// It stands after the argument, or after the first of its lines.
fn hint(buffer: &Buffer, argument: &IgnoredArgument) -> InlayHint {
    let (text, span) = (&buffer.text, &argument.span);
    let first_line = text[span.start..text.next_line(span.start).min(span.end)].trim_ascii_end();
    let value = editor::ignored_explanation(argument, buffer.directory());
    InlayHint {
        position: range_of(text, &(span.start..span.start + first_line.len())).end,
        label: editor::ignored_label(argument).into(),
        tooltip: Some(MarkupContent { kind: MarkupKind::Markdown, value }.into()),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        data: None,
    }
}
