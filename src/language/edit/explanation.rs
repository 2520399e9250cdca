//! What the comments say about one entry, whether we wrote them or a person did.

use super::argument::Argument;
use super::comment::Comment;
use crate::language::syntax::Item;
use crate::system::text::Span;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Explanation {
    pub reason: String,
    /// The id of the rule that our comment names.
    pub rule: Option<String>,
}

impl Explanation {
    /// The nearest comment counts: after the entry, above it, above the list, or above the `lifecycle` block.
    pub fn of_entry(resource: Item, entry: &Span) -> Option<Self> {
        let (document, text) = (resource.document, &resource.document.text);
        let argument = Argument::IGNORE_CHANGES.find(resource).filter(|_| !document.is_json())?;
        let after = document.comments(entry.end..text.next_line(entry.end)).map(|comment| text.str(comment));
        let (list, lifecycle) = (argument.list(), resource.blocks("lifecycle").next()?);
        let line = list.as_ref().and_then(|list| Comment::lines_about_entries(argument, list)(entry));
        if let Some(line) = &line
            && let Some(reason) = Comment::reason_in(line)
        {
            return Some(Self { reason: reason.to_owned(), rule: Comment::rule_in(line).map(str::to_owned) });
        }
        let above = |offset: usize| {
            let lines = text.lines_above(offset).map(|line| text.str(line));
            let mut lines: Vec<_> = lines.take_while(|line| is_comment(line) && text.begins_line(offset)).collect();
            lines.reverse();
            Self::of_words(lines)
        };
        Self::of_words(after)
            .or_else(|| above(entry.start))
            .or_else(|| Self::of_words(line))
            .or_else(|| above(argument.span().start))
            .or_else(|| above(lifecycle.span().start))
    }

    /// Our own lines are about other entries, or are instructions.
    fn of_words(comments: impl IntoIterator<Item = impl AsRef<str>>) -> Option<Self> {
        let mut words = Vec::new();
        for comment in comments.into_iter().filter(|comment| !Comment::is_ours(comment.as_ref())) {
            let text = comment.as_ref().trim().trim_start_matches(['#', '/', '*', ' ']).trim_end_matches("*/");
            if !text.starts_with("tfsteady-") {
                words.extend(text.split_whitespace().map(str::to_owned));
            }
        }
        (!words.is_empty()).then(|| Self { reason: words.join(" "), rule: None })
    }
}

fn is_comment(line: &str) -> bool {
    let line = line.trim();
    line.starts_with('#') || line.starts_with("//") || line.starts_with("/*") && line.ends_with("*/")
}
