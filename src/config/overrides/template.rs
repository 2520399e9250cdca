//! The heredoc of a `generate` block, as a file that can be edited.
//!
//! Each `${…}` and `%{…}` is put aside behind a placeholder, so that the rest reads as plain HCL.

use crate::language::edit::{EditError, Edits, Splice, rewrite};
use crate::language::syntax::{Document, Heredoc, Item, Kind, Lexer};
use crate::system::digest::digest;
use crate::system::text::{Span, Text};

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
    /// How many directives it opens, less those that it closes.
    nesting: i64,
}

/// The lines of a block's `contents`, if that is a heredoc.
pub fn heredoc_of(block: Item) -> Option<Span> {
    Heredoc::of(&block.document.text, block.argument("contents")?.body()).map(|heredoc| heredoc.body)
}

impl Template {
    pub fn of(block: Item) -> Option<Self> {
        // Two branches on one line do not read as one argument, so such a line is put aside whole.
        Self::masked(block, |_, _| None).or_else(|| Self::masked(block, directive_line))
    }

    fn masked(block: Item, whole: fn(&Text, &Span) -> Option<Span>) -> Option<Self> {
        let body = heredoc_of(block)?;
        let written = Text::new(&block.document.text[body.clone()]);
        let stem = format!("tfsteady{}", &digest(&*written)[..8]);
        let (mut masked, mut sequences, mut copied) = (Vec::new(), Vec::new(), 0);
        while let Some(span) = next_sequence(&written, copied) {
            let (span, nesting) =
                whole(&written, &span).map_or((span.clone(), nesting(&written[span])), |line| (line, 0));
            // On a line of its own it stands for whole lines, which a comment can stand in for.
            let is_alone = written.begins_line(span.start) && written.ends_line(span.end);
            let placeholder = format!("{}{stem}_{}_", if is_alone { "#" } else { "" }, sequences.len());
            masked.extend(&written[copied..span.start]);
            let offset = masked.len();
            masked.extend(placeholder.bytes());
            copied = span.end;
            sequences.push(Sequence { written: written[span].to_vec(), placeholder, offset, is_alone, nesting });
        }
        masked.extend(&written[copied..]);
        Some(Self { document: Document::native(&Text::new(masked)).ok()?, body, sequences })
    }

    fn parts_in(&self, span: Span) -> impl Iterator<Item = &Sequence> {
        self.sequences.iter().filter(move |sequence| span.contains(&sequence.offset))
    }

    fn lines_in(&self, span: Span) -> impl Iterator<Item = &Sequence> {
        self.parts_in(span).filter(|sequence| sequence.is_alone)
    }

    /// Whether a block has lines whose text is somewhere else.
    pub fn has_interpolated_lines(&self, block: Item) -> bool {
        self.lines_in(block.body()).any(|line| line.written.starts_with(b"$"))
    }

    pub fn has_parts_in(&self, span: Span) -> bool {
        self.parts_in(span).next().is_some()
    }

    /// Whether `inner` is always in `outer`, with the arguments that are written in it.
    pub fn is_fixed(&self, outer: Item, inner: Item) -> bool {
        let is_always_there = |item: Item| {
            let depth: i64 = self.parts_in(outer.body().start..item.span().start).map(|part| part.nesting).sum();
            depth == 0 && !self.has_parts_in(item.span().start..item.body().start)
        };
        is_always_there(inner) && inner.children().all(is_always_there) && self.lines_in(inner.body()).next().is_none()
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

/// 1 for a sequence that opens a directive, and -1 for one that closes it.
fn nesting(sequence: &[u8]) -> i64 {
    let Some(directive) = sequence.strip_prefix(b"%{") else { return 0 };
    match directive.strip_prefix(b"~").unwrap_or(directive).trim_ascii_start() {
        keyword if keyword.starts_with(b"end") => -1,
        keyword if keyword.starts_with(b"else") => 0,
        _ => 1,
    }
}

/// The directive that `first` opens, up to its end, if it fills one line and gives only plain arguments.
fn directive_line(text: &Text, first: &Span) -> Option<Span> {
    let (mut depth, mut end) = (nesting(&text[first.clone()]), first.end);
    if depth != 1 || !text.begins_line(first.start) {
        return None;
    }
    while depth > 0 {
        let next = next_sequence(text, end)?;
        // A brace may belong to a block that is edited, and an interpolation may give one.
        if text[end..next.start].iter().any(|byte| b"{}\n".contains(byte)) || text[next.start] == b'$' {
            return None;
        }
        depth += nesting(&text[next.clone()]);
        end = next.end;
    }
    (text.ends_line(end) && !text[first.start..end].contains(&b'~')).then_some(first.start..end)
}
