//! The heredoc of a `generate` block, as a file that can be edited.
//!
//! Each `${…}` and `%{…}` is put aside behind a placeholder, so that the rest reads as plain HCL.

use crate::digest::digest;
use crate::edit::{EditError, Edits, Splice, rewrite};
use crate::syntax::{Document, Heredoc, Item, Kind, Lexer, Span, Text};

pub struct Template {
    pub document: Document,
    /// Where it lies in the Terragrunt file.
    body: Span,
    sequences: Vec<Sequence>,
}

/// One `${…}` or `%{…}`.
struct Sequence {
    written: Vec<u8>,
    placeholder: String,
    /// Where the placeholder is in the document.
    offset: usize,
    /// Whether it has its line to itself.
    is_alone: bool,
}

/// The lines of a block's `contents`, if that is a heredoc.
pub fn heredoc_of(block: Item) -> Option<Span> {
    Heredoc::of(&block.document.text, block.argument("contents")?.body()).map(|heredoc| heredoc.body)
}

impl Template {
    pub fn of(block: Item) -> Option<Self> {
        let body = heredoc_of(block)?;
        let written = Text::new(&block.document.text[body.clone()]);
        let stem = format!("tfsteady{}", &digest(&*written)[..8]);
        let (mut masked, mut sequences, mut copied) = (Vec::new(), Vec::new(), 0);
        while let Some(span) = next_sequence(&written, copied) {
            // On a line of its own it stands for whole lines, which a comment can stand in for.
            let is_alone = written.begins_line(span.start) && written.ends_line(span.end);
            let placeholder = format!("{}{stem}_{}_", if is_alone { "#" } else { "" }, sequences.len());
            masked.extend(&written[copied..span.start]);
            let offset = masked.len();
            masked.extend(placeholder.bytes());
            copied = span.end;
            sequences.push(Sequence { written: written[span].to_vec(), placeholder, offset, is_alone });
        }
        masked.extend(&written[copied..]);
        Some(Self { document: Document::native(&Text::new(masked)).ok()?, body, sequences })
    }

    fn lines_in(&self, span: Span) -> impl Iterator<Item = &Sequence> {
        self.sequences.iter().filter(move |sequence| sequence.is_alone && span.contains(&sequence.offset))
    }

    /// Whether a block has lines whose text is somewhere else.
    pub fn has_interpolated_lines(&self, block: Item) -> bool {
        self.lines_in(block.body()).any(|line| line.written.starts_with(b"$"))
    }

    /// Whether `inner` is always in `outer`, just as it is written.
    pub fn is_fixed(&self, outer: Item, inner: Item) -> bool {
        let directives =
            self.lines_in(outer.body().start..inner.span().start).filter_map(|line| line.written.strip_prefix(b"%{"));
        let depth =
            directives.map(|directive| match directive.strip_prefix(b"~").unwrap_or(directive).trim_ascii_start() {
                keyword if keyword.starts_with(b"end") => -1,
                keyword if keyword.starts_with(b"else") => 0,
                _ => 1,
            });
        depth.sum::<i64>() == 0 && self.lines_in(inner.body()).next().is_none()
    }

    /// The change to the Terragrunt file.
    pub fn edited(&self, edits: Edits) -> Result<Splice, EditError> {
        let edits = edits.into_iter().map(|(block, edit)| (block, edit.escaped())).collect();
        let masked = rewrite(&self.document, &edits)?;
        let (mut text, mut rest) = (Vec::new(), &masked[..]);
        for Sequence { placeholder, written, .. } in &self.sequences {
            // It may have gone with the entry that held it.
            let Some(start) = memchr::memmem::find(rest, placeholder.as_bytes()) else { continue };
            text.extend([&rest[..start], written].concat());
            rest = &rest[start + placeholder.len()..];
        }
        text.extend(rest);
        Ok(Splice::replace(self.body.clone(), text))
    }
}

fn next_sequence(text: &[u8], mut start: usize) -> Option<Span> {
    loop {
        start += memchr::memchr2(b'$', b'%', &text[start..])?;
        match &text[start..] {
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => start += 3,
            [_, b'{', ..] => break,
            _ => start += 1,
        }
    }
    let mut depth = 0_usize;
    let last = Lexer::new(text, start + 1..text.len()).find(|token| {
        match token.kind {
            Kind::Open(_) => depth += 1,
            Kind::Close(_) => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    Some(start..last?.span.end)
}
