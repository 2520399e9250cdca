//! `# tfsteady-skip: ID[, ID]` comments. Anything after ` -- ` is the writer's own note.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::language::syntax::{Document, Item};
use crate::system::text::Span;

const KEYWORD: &str = "tfsteady-skip";
pub const ALL: &str = "all";

#[derive(Debug, Clone)]
pub struct Skip {
    pub span: Span,
    pub ids: Vec<String>,
}

impl Skip {
    fn parse(span: Span, comment: &str) -> Option<Self> {
        // Text pasted from a web page has no-break spaces.
        let comment = comment.replace('\u{a0}', " ");
        let rest = comment.trim_start_matches(['#', '/', '*', '"', ' ', '\t']).strip_prefix(KEYWORD)?;
        let list = rest.trim_start().trim_start_matches(':').trim_end_matches(['/', '*', '"']);
        let list = list.split(" --").next().unwrap_or(list).lines().next().unwrap_or_default();
        Some(Self { span, ids: list.split(',').map(|id| id.trim().to_owned()).collect() })
    }

    pub fn names(&self, id: &str) -> bool {
        self.ids.iter().any(|named| named == id || named == ALL)
    }
}

/// The skip comments of one file, in order.
pub struct Skips {
    found: Vec<Skip>,
    /// For each, where the run of whole-line comments that it is in ends.
    reach: Vec<usize>,
}

impl Skips {
    pub fn find(document: &Document) -> Self {
        static KEYWORD_FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(KEYWORD));
        let text = &document.text;
        let comments: Vec<Span> = match KEYWORD_FINDER.find(text) {
            None => Vec::new(),
            Some(_) if document.is_json() => {
                document.items().filter_map(|block| block.argument("//")).map(Item::body).collect()
            }
            Some(_) => document.comments(text.start()..text.len()).collect(),
        };
        let mut skips = Self { found: Vec::new(), reach: Vec::new() };
        let mut below: Option<(usize, usize)> = None;
        for comment in comments.into_iter().rev() {
            let next_line = text.skip_blanks(text.next_line(comment.end));
            let reach = match below {
                _ if !text.begins_line(comment.start) => comment.start,
                _ if !text.ends_line(comment.end) => text.skip_blanks(comment.end),
                Some((start, reach)) if start == next_line => reach,
                _ => next_line,
            };
            below = Some((comment.start, reach));
            if let Some(skip) = Skip::parse(comment.clone(), &text.str(comment)) {
                skips.found.push(skip);
                skips.reach.push(reach);
            }
        }
        skips.found.reverse();
        skips.reach.reverse();
        skips
    }

    /// Those directly above `block`, inside it, or after its closing brace.
    pub fn of(&self, block: Item) -> &[Skip] {
        if self.found.is_empty() {
            return &[];
        }
        let span = block.span();
        let end = if block.document.is_json() { span.end } else { block.document.text.next_line(span.end) };
        let from = self.reach.partition_point(|&reach| reach < span.start);
        let until = self.found.partition_point(|skip| skip.span.start < end);
        self.found.get(from..until).unwrap_or_default()
    }

    pub fn into_all(self) -> Vec<Skip> {
        self.found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_comment_can_skip() {
        for comment in [
            "# tfsteady-skip: a, b",
            "//tfsteady-skip:a,b -- why",
            "/* tfsteady-skip: a, b */",
            "#\u{a0}tfsteady-skip: a,\u{a0}b\u{a0}-- why",
        ] {
            assert_eq!(Skip::parse(0..0, comment).unwrap().ids, ["a", "b"], "{comment}");
        }
    }
}
