//! Finds the line and column of an offset, in a time and a space that do not depend on how long or
//! how many the lines are.

use memchr::{memchr_iter, memrchr};

/// A position is stored for every offset that is a multiple of this.
const STRIDE: usize = 1024;

/// All are counted from 0.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct LinePosition {
    pub line: usize,
    /// The offset at which the line starts.
    pub line_start: usize,
    pub characters: usize,
    pub utf16_units: usize,
}

#[derive(Debug)]
pub(super) struct Lines(Vec<LinePosition>);

impl LinePosition {
    /// The position at the end of `bytes`, which begin here, at `offset`.
    fn after(mut self, offset: usize, mut bytes: &[u8]) -> Self {
        if let Some(last) = memrchr(b'\n', bytes) {
            let line = self.line + memchr_iter(b'\n', bytes).count();
            self = Self { line, line_start: offset + last + 1, characters: 0, utf16_units: 0 };
            bytes = &bytes[last + 1..];
        }
        if bytes.is_ascii() {
            return Self {
                characters: self.characters + bytes.len(),
                utf16_units: self.utf16_units + bytes.len(),
                ..self
            };
        }
        let characters = bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        self.characters += characters;
        self.utf16_units += characters + bytes.iter().filter(|&&byte| byte >= 0xf0).count();
        self
    }
}

impl Lines {
    pub fn new(text: &[u8]) -> Self {
        let mut positions = vec![LinePosition::default()];
        for (index, bytes) in text.chunks_exact(STRIDE).enumerate() {
            positions.push(positions[index].after(index * STRIDE, bytes));
        }
        Self(positions)
    }

    pub fn position(&self, text: &[u8], offset: usize) -> LinePosition {
        let offset = offset.min(text.len());
        let stored = offset - offset % STRIDE;
        self.0[offset / STRIDE].after(stored, &text[stored..offset])
    }

    /// The end of the text if it has fewer lines.
    pub fn start_of(&self, text: &[u8], line: usize) -> usize {
        let Some(index) = self.0.partition_point(|stored| stored.line < line).checked_sub(1) else { return 0 };
        let mut feeds = memchr_iter(b'\n', &text[index * STRIDE..]);
        feeds.nth(line - self.0[index].line - 1).map_or(text.len(), |feed| index * STRIDE + feed + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_agree_with_counting_from_the_start() {
        let text = format!("{}\n\n{}x\n", "é🚀a".repeat(100), "ab\n".repeat(200));
        let lines = Lines::new(text.as_bytes());
        for (offset, _) in text.char_indices() {
            let (line, start) =
                (text[..offset].matches('\n').count(), text[..offset].rfind('\n').map_or(0, |at| at + 1));
            let (found, before) = (lines.position(text.as_bytes(), offset), &text[start..offset]);
            assert_eq!((found.line, found.line_start, lines.start_of(text.as_bytes(), line)), (line, start, start));
            assert_eq!((found.characters, found.utf16_units), (before.chars().count(), before.encode_utf16().count()));
        }
    }
}
