//! A file's bytes and its lines. Not `str`, because Terraform accepts Latin-1 in comments.

use std::borrow::Cow;
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use memchr::{memchr, memrchr};

use super::lines::{LinePosition, Lines};

pub type Span = Range<usize>;

const BOM: &[u8] = b"\xef\xbb\xbf";
/// How much of a line a report quotes. Minified JSON is one long line.
const EXCERPT_BYTES: usize = 400;

/// The bytes of a file, with an index of its lines that is made on first use. It is cheap to clone.
#[derive(Debug, Clone)]
pub struct Text(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    bytes: Vec<u8>,
    lines: OnceLock<Lines>,
}

/// A place in a file, with enough of its line to show it after the file is dropped.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// In UTF-16 code units, counted from 1.
    pub utf16_column: usize,
    pub offset: usize,
    pub excerpt: String,
    /// Whether the line begins before `excerpt` does.
    pub is_cut: bool,
    /// The bytes of `excerpt` that are meant.
    pub mark: (usize, usize),
}

/// A value, usually an error, and the bytes that it is about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Spanned<T> {
    pub span: Span,
    pub value: T,
}

impl<T> Spanned<T> {
    pub fn new(span: Span, value: impl Into<T>) -> Self {
        Self { span, value: value.into() }
    }
}

impl Text {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self(Arc::new(Shared { bytes: bytes.into(), lines: OnceLock::new() }))
    }

    /// The offset after the byte order mark, if there is one.
    pub fn start(&self) -> usize {
        if self.starts_with(BOM) { BOM.len() } else { 0 }
    }

    pub fn str(&self, span: Span) -> Cow<'_, str> {
        lossy(&self[span])
    }

    pub fn whole(&self) -> Cow<'_, str> {
        lossy(self)
    }

    /// Counted from 0.
    pub fn line_index(&self, offset: usize) -> usize {
        self.position(offset).line
    }

    fn lines(&self) -> &Lines {
        self.0.lines.get_or_init(|| Lines::new(self))
    }

    fn position(&self, offset: usize) -> LinePosition {
        self.lines().position(self, offset)
    }

    /// Where a line starts that is counted from 0.
    pub fn start_of_line(&self, line: usize) -> usize {
        self.lines().start_of(self, line)
    }

    pub fn line_start(&self, offset: usize) -> usize {
        memrchr(b'\n', &self[..offset]).map_or(self.start().min(offset), |feed| feed + 1)
    }

    /// The offset after the line's ending.
    pub fn next_line(&self, offset: usize) -> usize {
        memchr(b'\n', &self[offset..]).map_or(self.len(), |feed| offset + feed + 1)
    }

    /// The lines above `offset`'s, nearest first, each with its line ending.
    pub fn lines_above(&self, offset: usize) -> impl Iterator<Item = Span> {
        let above = |start: usize| (start > self.start()).then(|| self.line_start(start - 1)..start);
        std::iter::successors(above(self.line_start(offset)), move |line| above(line.start))
    }

    /// The offset after the spaces and tabs at `offset`.
    pub fn skip_blanks(&self, offset: usize) -> usize {
        offset + self[offset..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
    }

    /// The offset of the spaces and tabs that end at `offset`.
    pub fn skip_blanks_back(&self, offset: usize) -> usize {
        offset - self[..offset].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
    }

    pub fn begins_line(&self, offset: usize) -> bool {
        let before = self.skip_blanks_back(offset);
        before <= self.start() || self[before - 1] == b'\n'
    }

    pub fn ends_line(&self, offset: usize) -> bool {
        matches!(self.get(self.skip_blanks(offset)), None | Some(b'\r' | b'\n'))
    }

    pub fn indent_at(&self, offset: usize) -> String {
        let start = self.line_start(offset);
        self.str(start..self.skip_blanks(start)).into_owned()
    }

    /// The line ending in use at `offset`.
    pub fn newline_at(&self, offset: usize) -> &'static str {
        let feed = memchr(b'\n', &self[offset..]).map(|feed| offset + feed).or_else(|| memrchr(b'\n', self));
        if feed.is_some_and(|feed| self[..feed].ends_with(b"\r")) { "\r\n" } else { "\n" }
    }

    /// The line and the column in UTF-16 units, both counted from 0, as editors and SARIF want them.
    pub fn utf16_position(&self, offset: usize) -> (usize, usize) {
        let position = self.position(offset);
        (position.line, position.utf16_units)
    }

    /// The offset of a line and a UTF-16 column, in text that is UTF-8. A position past an end means that end.
    pub fn offset_at(&self, line: usize, utf16_column: usize) -> usize {
        let start = self.start_of_line(line);
        let mut units = 0;
        let rest = self.str(start..self.next_line(start));
        let before = rest.chars().take_while(|character| {
            units += character.len_utf16();
            units <= utf16_column && !matches!(character, '\r' | '\n')
        });
        start + before.map(char::len_utf8).sum::<usize>()
    }

    pub fn locate(&self, span: &Span) -> Location {
        let start = span.start.min(self.len());
        let position = self.position(start);
        let line_start = position.line_start.max(self.start().min(start));
        let reach = self.len().min(start + EXCERPT_BYTES);
        let line_end = memchr(b'\n', &self[start..reach]).map_or(reach, |feed| start + feed);
        let shown_from = line_start.max(start.saturating_sub(EXCERPT_BYTES));
        let end = span.end.clamp(start, line_end);

        let before = self.str(shown_from..start);
        let marked = self.str(start..end);
        let mut excerpt = [&*before, &marked, &self.str(end..line_end)].concat();
        excerpt.truncate(excerpt.trim_end_matches('\r').len());
        Location {
            line: position.line + 1,
            // The byte order mark is no character of the first line.
            column: position.characters + 1 - usize::from(line_start > position.line_start),
            utf16_column: position.utf16_units + 1 - usize::from(line_start > position.line_start),
            is_cut: shown_from > line_start,
            mark: (before.len().min(excerpt.len()), (before.len() + marked.len()).min(excerpt.len())),
            offset: start,
            excerpt,
        }
    }
}

/// The strict conversion is several times faster, and almost always succeeds.
pub fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_not_the_bom() {
        let text = Text::new("\u{feff}é = 1\r\nb = 2\r\n");
        let first = text.locate(&(6..7));
        assert_eq!((first.line, first.column, first.excerpt.as_str()), (1, 3, "é = 1"));
        let second = text.locate(&(11..100));
        assert_eq!((second.line, second.column, second.mark), (2, 1, (0, 5)));
    }
}
