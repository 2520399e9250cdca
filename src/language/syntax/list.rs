//! The extents of a list's elements, commas and comments.

use super::json;
use super::lexer::{Kind, Lexer};
use crate::system::text::Span;

#[derive(Debug, Default)]
pub struct List {
    /// From `[` to `]`, both included.
    pub span: Span,
    pub elements: Vec<Element>,
    pub comments: Vec<Span>,
}

#[derive(Debug)]
pub struct Element {
    pub span: Span,
    /// The offset of the comma after it, in native syntax.
    pub comma: Option<usize>,
}

impl Element {
    pub fn end_with_comma(&self) -> usize {
        self.comma.map_or(self.span.end, |comma| comma + 1)
    }
}

impl List {
    pub(super) fn native(text: &[u8], span: Span) -> Option<Self> {
        let mut lexer = Lexer::new(text, span.clone());
        lexer.next().filter(|token| token.kind == Kind::Open(b'['))?;
        let mut list = Self { span, ..Self::default() };
        loop {
            let mut token = lexer.next()?;
            if let Kind::Open(bracket) = token.kind {
                token.span.end = lexer.skip_group(bracket, token.span.start).ok()?;
            }
            let unfinished = list.elements.last_mut().filter(|element| element.comma.is_none());
            match (token.kind, unfinished) {
                (Kind::Close(_), _) => return (token.span.end == list.span.end).then_some(list),
                (Kind::Newline, _) => {}
                (Kind::LineComment | Kind::BlockComment, _) => list.comments.push(token.span),
                (Kind::Comma, element) => element?.comma = Some(token.span.start),
                (_, Some(element)) => element.span.end = token.span.end,
                (_, None) => list.elements.push(Element { span: token.span, comma: None }),
            }
        }
    }

    pub(super) fn json(text: &[u8], span: Span) -> Option<Self> {
        let value = json::parse(&text[span.clone()]).ok()?;
        let spans = value.as_array()?.elements.iter().map(json::span_of);
        let elements =
            spans.map(|inner| Element { span: span.start + inner.start..span.start + inner.end, comma: None });
        Some(Self { elements: elements.collect(), span, comments: Vec::new() })
    }

    /// The offset of `]`.
    pub fn close(&self) -> usize {
        self.span.end - 1
    }
}
