//! One native top-level block, cut out of its file. It is scanned again after every step, so each
//! step of an edit can be small and work from true offsets.

use super::argument::Argument;
use super::comment::Comment;
use super::layout::{first_break, open_braces};
use super::splice::{Splice, apply};
use crate::language::syntax::{Document, Item, Kind, Lexer};
use crate::system::text::{Span, Text};

pub(super) struct BlockBuffer {
    document: Document,
    /// The argument that the present step edits.
    pub target: Argument,
    /// One level of indentation.
    pub unit: String,
    pub newline: &'static str,
}

/// The first level of indentation that one of `blocks` shows.
pub(super) fn indent_unit<'a>(mut blocks: impl Iterator<Item = Item<'a>>) -> Option<String> {
    blocks.find_map(|block| {
        let text = &block.document.text;
        let child = block.children().map(|child| child.span().start).find(|&start| text.begins_line(start))?;
        let unit = text.indent_at(child).strip_prefix(&text.indent_at(block.span().start))?.to_owned();
        (!unit.is_empty()).then_some(unit)
    })
}

impl BlockBuffer {
    /// The bytes that a buffer for `block` holds.
    pub fn span(block: Item) -> Span {
        block.document.text.skip_blanks_back(block.span().start)..block.span().end
    }

    pub fn on(block: Item, file_unit: &str) -> Option<Self> {
        let text = &block.document.text;
        Some(Self {
            document: Document::native(&Text::new(&text[Self::span(block)])).ok()?,
            target: Argument::IGNORE_CHANGES,
            unit: indent_unit([block].into_iter()).unwrap_or_else(|| file_unit.to_owned()),
            newline: text.newline_at(block.span().start),
        })
    }

    pub fn text(&self) -> &Text {
        &self.document.text
    }

    pub fn outer(&self) -> Option<Item<'_>> {
        self.document.items().next()
    }

    /// The block that holds the argument, such as `lifecycle`.
    pub fn inner(&self) -> Option<Item<'_>> {
        self.outer()?
            .children()
            .find(|item| item.is_block() && self.target.settings_block().is_some_and(|name| item.is_named(name)))
    }

    pub fn argument(&self) -> Option<Item<'_>> {
        self.inner()?.argument(&self.target.name)
    }

    pub fn comment_above(&mut self, line: &str) -> Option<()> {
        self.splice(self.open(self.inner()?))?;
        let start = self.line_start(self.argument()?);
        self.splice(vec![Splice::insert(start, self.lines(&self.text().indent_at(start), [line]))])
    }

    pub fn splice(&mut self, splices: Vec<Splice>) -> Option<()> {
        self.document = Document::native(&apply(self.text(), splices)).ok()?;
        Some(())
    }

    /// The indentation of an item in `block`.
    pub fn inner_indent(&self, block: Item) -> String {
        let text = self.text();
        match block.children().map(|child| child.span().start).find(|&start| text.begins_line(start)) {
            Some(child) => text.indent_at(child),
            None => text.indent_at(block.span().start) + &self.unit,
        }
    }

    /// Whole lines at one indentation. An empty one stays empty.
    pub fn lines<S: AsRef<str>>(&self, indent: &str, lines: impl IntoIterator<Item = S>) -> String {
        let line = |line: &str| format!("{}{line}{}", if line.is_empty() { "" } else { indent }, self.newline);
        lines.into_iter().map(|each| line(each.as_ref())).collect()
    }

    fn first_break(&self, block: Item) -> Option<usize> {
        first_break(self.text(), block.body(), block.children().next().map(|child| child.span().start))
    }

    /// Puts a one-line block's braces on lines of their own, so that it can hold more.
    pub fn open(&self, block: Item) -> Vec<Splice> {
        if self.first_break(block).is_some() {
            return Vec::new();
        }
        open_braces(self.text(), block.body(), block.span().start, self.newline, &self.unit)
    }

    /// Where lines go that are to be first in an open block: after the blank lines that it begins with.
    pub fn start_of_contents(&self, block: Item) -> Option<usize> {
        let tokens = Lexer::new(self.text(), self.first_break(block)?..block.body().end);
        let mut starts = tokens.take_while(|token| token.kind == Kind::Newline).map(|token| token.span.end);
        let first = starts.next()?;
        let last = starts.last().unwrap_or(first);
        Some(if self.text().skip_blanks(last) == block.body().end - 1 { first } else { last })
    }

    /// Where lines go that are to be last in an open block or list: after its last line that
    /// holds anything, so that blank lines before the bracket stay there.
    pub fn end_of_contents(&self, brackets: Span) -> Option<usize> {
        let (mut end, mut line_is_blank) = (None, false);
        for token in Lexer::new(self.text(), brackets) {
            if token.kind == Kind::Newline && !line_is_blank {
                end = Some(token.span.end);
            }
            line_is_blank = token.kind == Kind::Newline;
        }
        end
    }

    /// The lines directly above `item` that are comments of ours, nearest first.
    pub fn our_comments_above(&self, item: Item) -> Vec<Span> {
        let (text, start) = (self.text(), self.line_start(item));
        // A line inside a block comment may look like one of ours.
        let starts: Vec<_> = self.document.comments(0..start).map(|comment| comment.start).collect();
        let is_comment = |line: &Span| starts.binary_search(&text.skip_blanks(line.start)).is_ok();
        text.lines_above(start)
            .take_while(|line| is_comment(line) && Comment::is_ours(&text.str(line.clone())))
            .collect()
    }

    /// Where `item`'s line starts, which is further up if a block comment before it spans lines.
    pub fn line_start(&self, item: Item) -> usize {
        let breaks = Lexer::new(self.text(), 0..item.span().start).filter(|token| token.kind == Kind::Newline);
        breaks.last().map_or(0, |token| token.span.end)
    }
}
