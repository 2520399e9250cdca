//! Keeps `=` signs and trailing comments lined up as `terraform fmt` wants them, around an edit
//! and only where they were lined up before.

use std::collections::BTreeSet;
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::splice::{Splice, apply};
use crate::language::syntax::{Kind, Lexer, Token};
use crate::system::text::{Span, Text};

/// How many lines on each side of a block its preview lines up. Without a bound, previewing each block
/// of a file of one-line blocks would take the square of its length.
const NEIGHBOURING_LINES: usize = 20;

/// The spaces before an `=` or a trailing comment.
#[derive(Clone)]
struct Padding {
    span: Span,
    /// The characters before it on its line. As in `terraform fmt`, a letter and its combining marks count as one.
    column: usize,
    /// False if it has a tab, whose width is not known.
    is_spaces: bool,
    /// An argument whose value goes on below is lined up with no other.
    stands_alone: bool,
}

struct PaddedLine {
    numbers: Range<usize>,
    equals: Option<Padding>,
    comment: Option<Padding>,
}

/// Consecutive lines that are aligned together, and what it would take to align them.
struct AlignedLines {
    numbers: Range<usize>,
    corrections: Vec<Splice>,
    /// For comments: whether they are lined up until an `=` before one of them moves.
    is_aligned_as_written: bool,
}

/// Lines up `new` around the splices. `new` is `old` with `splices`, which are in order.
pub fn realign(old: &Text, new: Text, splices: &[Splice]) -> Text {
    let (old_runs, new_runs) = (runs(old), runs(&new));
    let mut touched = Vec::new();
    let mut shift = 0;
    for splice in splices {
        let start = splice.span.start.saturating_add_signed(shift);
        let written = start..start + splice.text.len();
        shift += splice.text.len().cast_signed() - splice.span.len().cast_signed();
        if near(&old_runs, old, splice.span.clone()).all(|run| run.corrections.is_empty()) {
            touched.extend(near(&new_runs, &new, written));
        } else if splice.span.is_empty() {
            // Lines that are all new are lined up with one another, however their neighbours look.
            let (first, last) = (new.line_index(written.start), new.line_index(written.end));
            let is_new = |run: &&AlignedLines| first < run.numbers.start && run.numbers.end <= last;
            touched.extend(near(&new_runs, &new, written).filter(is_new));
        }
    }
    // Many splices may touch one long run.
    touched.sort_by_key(|run| std::ptr::from_ref(*run));
    touched.dedup_by(|a, b| std::ptr::eq(*a, *b));
    // An `=` that moves takes its line's comment along, which may be lined up with comments far from any splice.
    let [_, comment_runs] = &new_runs;
    let mut moved_comments = BTreeSet::new();
    for correction in touched.iter().flat_map(|run| &run.corrections) {
        let line = new.line_index(correction.span.start);
        let position = comment_runs.partition_point(|run| run.numbers.end <= line);
        if comment_runs.get(position).is_some_and(|run| run.numbers.contains(&line) && run.is_aligned_as_written) {
            moved_comments.insert(position);
        }
    }
    touched.extend(moved_comments.into_iter().map(|position| &comment_runs[position]));
    let mut corrections: Vec<_> = touched.into_iter().flat_map(|run| &run.corrections).collect();
    corrections.sort_by_key(|correction| correction.span.start);
    corrections.dedup();
    if corrections.is_empty() { new } else { apply(&new, corrections.into_iter().cloned().collect()) }
}

/// The text with every `=` and trailing comment lined up.
pub fn aligned(text: &Text) -> Text {
    realign(&Text::new(""), text.clone(), &[Splice::insert(0, &**text)])
}

/// The lines of a block, and those next to it whose trailing comments may be lined up with its own.
pub(super) fn lines_aligned_with(text: &Text, block: Span) -> Span {
    let may_have_comment = |line: &Span| text[line.clone()].iter().any(|byte| b"#/".contains(byte));
    let lines = text.line_start(block.start)..text.next_line(block.end);
    let below = std::iter::successors(Some(lines.end..text.next_line(lines.end)), |line| {
        Some(line.end..text.next_line(line.end))
    });
    let first = text.lines_above(lines.start).take_while(may_have_comment).take(NEIGHBOURING_LINES).last();
    let last = below.take_while(may_have_comment).take(NEIGHBOURING_LINES).last();
    first.map_or(lines.start, |line| line.start)..last.map_or(lines.end, |line| line.end)
}

/// The runs that touch the lines of `span`, or the line on either side.
fn near<'a>(
    runs: &'a [Vec<AlignedLines>; 2],
    text: &Text,
    span: Span,
) -> impl Iterator<Item = &'a AlignedLines> + use<'a> {
    let (first, last) = (text.line_index(span.start), text.line_index(span.end));
    runs.iter().flat_map(move |runs| {
        let from = runs.partition_point(|run| run.numbers.end < first);
        runs[from..].iter().take_while(move |run| run.numbers.start <= last + 1)
    })
}

fn runs(text: &Text) -> [Vec<AlignedLines>; 2] {
    let mut lines = lines(text);
    let equals = align(&lines, |line| line.equals.as_ref());
    let as_written = align(&lines, |line| line.comment.as_ref());
    // A comment's column depends on where its line's `=` ends up.
    let mut moved = equals.iter().flat_map(|run| &run.corrections).peekable();
    for line in &mut lines {
        let correction = moved.next_if(|next| line.equals.as_ref().is_some_and(|padding| padding.span == next.span));
        if let (Some(correction), Some(comment)) = (correction, &mut line.comment) {
            comment.column = (comment.column + correction.text.len()).saturating_sub(correction.span.len());
        }
    }
    let mut comments = align(&lines, |line| line.comment.as_ref());
    for (run, as_written) in comments.iter_mut().zip(as_written) {
        run.is_aligned_as_written = as_written.corrections.is_empty();
    }
    [equals, comments]
}

/// Of the lines in a row that have nothing to align, only the first is kept, to end the run above it.
fn lines(text: &Text) -> Vec<PaddedLine> {
    let (mut lines, mut tokens) = (Vec::<PaddedLine>::new(), Vec::new());
    let end = Token { kind: Kind::Newline, span: text.len()..text.len() };
    for token in Lexer::new(text, text.start()..text.len()).split_at_interpolations().chain([end]) {
        if token.kind != Kind::Newline {
            tokens.push(token);
            continue;
        }
        let line = read_line(text, &tokens);
        if line.has_padding() || lines.last().is_some_and(PaddedLine::has_padding) {
            lines.push(line);
        }
        tokens.clear();
    }
    lines
}

impl PaddedLine {
    fn has_padding(&self) -> bool {
        self.equals.is_some() || self.comment.is_some()
    }
}

fn align(lines: &[PaddedLine], padding: impl Fn(&PaddedLine) -> Option<&Padding>) -> Vec<AlignedLines> {
    let run = |lines: &[PaddedLine]| {
        let paddings = || lines.iter().filter_map(&padding);
        let column = paddings().map(|padding| padding.column).max()? + 1;
        let wrong = paddings().filter(|padding| !padding.is_spaces || padding.column + padding.span.len() != column);
        Some(AlignedLines {
            is_aligned_as_written: false,
            numbers: lines.first()?.numbers.start..lines.last()?.numbers.end,
            corrections: wrong
                .map(|padding| Splice::replace(padding.span.clone(), " ".repeat(column - padding.column)))
                .collect(),
        })
    };
    let joins = |line: &PaddedLine| padding(line).is_some_and(|padding| !padding.stands_alone);
    lines.chunk_by(|above, below| joins(above) && joins(below)).filter_map(run).collect()
}

fn read_line(text: &Text, tokens: &[Token]) -> PaddedLine {
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else {
        return PaddedLine { numbers: 0..0, equals: None, comment: None };
    };
    let padding_before = |index: usize, stands_alone: bool| {
        let span = tokens[index.checked_sub(1)?].span.end..tokens[index].span.start;
        let before = text.str(text.line_start(first.span.start)..span.start);
        let column = if before.is_ascii() { before.len() } else { before.graphemes(true).count() };
        Some(Padding { column, is_spaces: text[span.clone()].iter().all(|&byte| byte == b' '), stands_alone, span })
    };
    let is_complete = |from: usize| {
        let count = |wanted: fn(Kind) -> bool| tokens[from..].iter().filter(|token| wanted(token.kind)).count();
        count(|kind| matches!(kind, Kind::Open(_))) == count(|kind| matches!(kind, Kind::Close(_)))
    };
    let equals = tokens.iter().position(|token| token.kind == Kind::Equals);
    // A block comment counts only where no line break follows it.
    let has_comment =
        last.kind == Kind::LineComment || last.kind.is_comment() && text.skip_blanks(last.span.end) == text.len();
    PaddedLine {
        numbers: text.line_index(first.span.start)..text.line_index(last.span.end) + 1,
        equals: equals.and_then(|index| padding_before(index, !is_complete(index))),
        comment: has_comment.then(|| padding_before(tokens.len() - 1, false)).flatten(),
    }
}
