//! Every edit ends as splices: a range of bytes, and what takes its place.

use crate::system::text::{Span, Text};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Splice {
    pub span: Span,
    pub text: Vec<u8>,
}

impl Splice {
    pub fn replace(span: Span, text: impl Into<Vec<u8>>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<Vec<u8>>) -> Self {
        Self::replace(offset..offset, text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }

    /// The smallest splice that turns `span` of `old` into `new`. It never splits a character or a
    /// CRLF, since editors cannot address the middle of either.
    pub fn minimal(old: &[u8], span: Span, new: &[u8]) -> Self {
        let old = &old[span.clone()];
        let splits = |text: &[u8], at: usize| match text.get(at) {
            Some(b'\n') => text[..at].ends_with(b"\r"),
            byte => byte.is_some_and(|byte| byte & 0xc0 == 0x80),
        };
        let mut head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        while head > 0 && (splits(old, head) || splits(new, head)) {
            head -= 1;
        }
        let mut tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        while tail > 0 && (splits(old, old.len() - tail) || splits(new, new.len() - tail)) {
            tail -= 1;
        }
        Self::replace(span.start + head..span.end - tail, &new[head..new.len() - tail])
    }
}

/// Insertions at one offset keep their order. Deletions may overlap.
pub fn apply(old: &[u8], mut splices: Vec<Splice>) -> Text {
    splices.sort_by_key(|splice| splice.span.start);
    let mut new = Vec::with_capacity(old.len() + 128);
    let mut copied = 0;
    for splice in splices {
        new.extend_from_slice(&old[copied..splice.span.start.max(copied)]);
        new.extend_from_slice(&splice.text);
        copied = copied.max(splice.span.end);
    }
    new.extend_from_slice(&old[copied..]);
    Text::new(new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn minimal_splices_keep_characters_and_line_endings_whole() {
        assert_eq!(Splice::minimal("aéz".as_bytes(), 0..4, "aèz".as_bytes()), Splice::replace(1..3, "è"));
        assert_eq!(Splice::minimal(b"a\r\n", 0..3, b"ab\n"), Splice::replace(1..3, "b\n"));
    }
}
