//! The comments that a person has added to an override. They outlive whatever they stood beside.

use foldhash::HashSet;

use super::OverrideFile;
use super::records::MARKS;
use super::stamps::SOURCE_MARK;
use crate::language::edit::{Comment, EditError};
use crate::language::syntax::Document;
use crate::system::text::Span;

/// The comments that a person wrote. White space becomes single spaces, so that layout does not tell two apart.
pub(in crate::config::overrides) fn handwritten(document: &Document, span: Span) -> impl Iterator<Item = String> {
    let comments = document.comments(span).map(|comment| document.text.str(comment));
    let is_ours = |comment: &str| {
        Comment::is_ours(comment) || [SOURCE_MARK].iter().chain(&MARKS).any(|mark| comment.starts_with(mark))
    };
    let theirs = comments.filter(move |comment| !is_ours(comment));
    theirs.map(|comment| comment.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The text of a comment that has to move. A skip comment is disarmed, since it would apply to something else.
pub(in crate::config::overrides) fn displaced(comment: &str) -> String {
    let is_directive = comment.trim_start_matches(|each: char| !each.is_alphanumeric()).starts_with("tfsteady-");
    if is_directive { format!("# Was: {comment}") } else { comment.to_owned() }
}

impl OverrideFile {
    pub fn handwritten_comments(&self) -> impl Iterator<Item = String> {
        let document = &self.file.document;
        handwritten(document, document.text.start()..document.text.len())
    }

    /// Appends the comments that a person wrote in `old`, and that this file lacks.
    pub fn keeping_comments_of(&self, old: &Self) -> Result<Self, EditError> {
        let mut present: HashSet<_> = self.handwritten_comments().collect();
        let lost = old.handwritten_comments().filter(|comment| present.insert(comment.clone()));
        let lines: String = lost.map(|comment| displaced(&comment) + "\n").collect();
        if lines.is_empty() { Ok(self.clone()) } else { self.appended(&[lines]) }
    }
}
