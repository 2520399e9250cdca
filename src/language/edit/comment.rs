//! The comment that says why an entry is there, and how to recognise it again.

use std::borrow::{Borrow, Cow};

use super::argument::Argument;
use crate::language::syntax::{AttrPath, Item, Kind, Lexer, List};
use crate::system::text::Span;

/// The reason that tfsteady writes above an entry or a setting. It is one line, and ends in `(tfsteady)` or
/// `(tfsteady: RULE)`.
///
/// ```hcl
/// # The autoscaler changes it. (tfsteady: aws-ecs-autoscaled-count)
/// ignore_changes = [desired_count]
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Comment(pub(super) String);

const SIGNATURE: &str = " (tfsteady";
const NAMES_END: &str = " -- ";

impl Comment {
    pub fn new(reason: &str, rule: Option<&str>) -> Self {
        let rule = rule.map(|id| format!(": {id}")).unwrap_or_default();
        // Comments that begin with our name are instructions to us, such as a skip comment.
        let is_like_directive =
            reason.trim_start_matches(|each: char| !each.is_alphanumeric()).starts_with("tfsteady-");
        let label = if is_like_directive { "Reason: " } else { "" };
        let text = format!("{label}{reason}{SIGNATURE}{rule})");
        // A line break would end the comment and turn the rest into code.
        let words = text.split(|character: char| character.is_whitespace() || character.is_control());
        Self(words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
    }

    pub(super) fn line(&self) -> String {
        format!("# {}", self.0)
    }

    /// The comment for a list that holds other entries too. It names its own: `# a, b -- Why. (tfsteady)`.
    pub(super) fn line_about(&self, entries: &[String]) -> String {
        format!("# {}{}", Self::heading(entries), self.0)
    }

    /// The part of such a comment that names the entries: `a, b -- `.
    pub(super) fn heading(entries: &[impl Borrow<str>]) -> String {
        entries.join(", ") + NAMES_END
    }

    pub fn is_ours(line: &str) -> bool {
        let line = line.trim();
        line.starts_with('#') && line.ends_with(')') && line.contains(SIGNATURE)
    }

    /// The id of the rule that a line of ours names.
    pub fn rule_in(line: &str) -> Option<&str> {
        if !Self::is_ours(line) {
            return None;
        }
        line.trim().rsplit_once(SIGNATURE)?.1.strip_prefix(": ")?.strip_suffix(')')
    }

    /// For each entry of a resource's list, the id of the rule that our comment on it names.
    pub fn credits(resource: Item) -> Vec<Option<String>> {
        let argument = Argument::IGNORE_CHANGES.find(resource);
        let Some((argument, list)) = argument.and_then(|argument| Some((argument, argument.list()?))) else {
            return Vec::new();
        };
        let about = Self::lines_about_entries(argument, &list);
        list.elements.iter().map(|element| Self::rule_in(&about(&element.span)?).map(str::to_owned)).collect()
    }

    /// Finds the line that speaks for an entry: the nearest comment above it in the list, or else ours above the list.
    pub(super) fn lines_about_entries<'a>(
        argument: Item<'a>,
        list: &'a List,
    ) -> impl Fn(&Span) -> Option<Cow<'a, str>> {
        let text = &argument.document.text;
        let above = text.lines_above(argument.span().start).map(|line| text.str(line));
        let above: Vec<_> = above.take_while(|line| Self::is_ours(line)).collect();
        let headings: Vec<_> = list.comments.iter().filter(|comment| text.begins_line(comment.start)).collect();
        move |entry| {
            let written = text.str(entry.clone());
            let earlier = &headings[..headings.partition_point(|comment| comment.start < entry.start)];
            let naming = || {
                above.iter().find(|line| {
                    Self::named_entries(line).is_some_and(|named_entries| named_entries.contains(&&*written))
                })
            };
            match earlier.last() {
                Some(&heading) => Some(text.str(heading.clone())),
                None => naming().or_else(|| above.iter().find(|line| Self::named_entries(line).is_none())).cloned(),
            }
        }
    }

    /// A line of ours without the entries that it names, and without the signature.
    pub(super) fn reason_in(line: &str) -> Option<&str> {
        let (text, _) = line.trim().rsplit_once(SIGNATURE).filter(|_| Self::is_ours(line))?;
        let heading = Self::named_entries(line).map(|entries| Self::heading(&entries)).unwrap_or_default();
        let text = text.trim_start_matches(['#', ' ']);
        Some(text.strip_prefix(&heading).unwrap_or(text))
    }

    /// The entries that a line from [`Self::line_about`] names.
    pub(super) fn named_entries(line: &str) -> Option<Vec<&str>> {
        let line = line.trim().strip_prefix("# ")?;
        // The line is split by tokens, because `, ` and ` -- ` may also stand in a key or in the reason.
        let (mut named_entries, mut start) = (Vec::new(), 0);
        for token in Lexer::new(line.as_bytes(), 0..line.len()) {
            let is_last = line.get(token.span.end..)?.starts_with(NAMES_END);
            if is_last || token.kind == Kind::Comma {
                let entry = line.get(start..if is_last { token.span.end } else { token.span.start })?.trim();
                if entry.parse::<AttrPath>().is_err() && !is_quoted(entry) {
                    return None;
                }
                named_entries.push(entry);
                start = token.span.end;
            }
            if is_last {
                return Some(named_entries);
            }
        }
        None
    }
}

/// The entries of `ignore_tags` are strings.
fn is_quoted(text: &str) -> bool {
    Lexer::new(text.as_bytes(), 0..text.len())
        .next()
        .is_some_and(|token| token.kind == Kind::Quoted && token.span.end == text.len())
}
