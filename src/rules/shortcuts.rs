//! Rules out a case by the text alone. Most resources lack what a rule asks about, and following values takes far longer.

use super::condition::{Condition, IgnoreItem};
use super::query::ResourceQuery;
use crate::config::terraform::sets;
use crate::language::syntax::{AttrPath, Item, Kind, Lexer, Token};

/// These functions always return a string. Their arguments are often long, as in `user_data`, and need not be parsed.
const MAKE_TEXT: [&str; 6] = ["base64encode", "filebase64", "filebase64sha256", "format", "jsonencode", "yamlencode"];

impl ResourceQuery<'_, '_> {
    /// Whether the condition is false in every use.
    pub(super) fn rules_out(self, condition: &Condition) -> bool {
        // A missing argument is the quickest to see, wherever in the condition it is.
        is_false(condition, &|test| self.lacks_argument(test))
            || is_false(condition, &|test| match test {
                Condition::Companion(companion, _) => !self.may_have_companion(companion),
                Condition::Sibling(sibling) => !self.may_have_sibling(sibling),
                Condition::Ignored(path) => !self.resource.ignores(path),
                _ => self.lacks_argument(test),
            })
    }

    pub(super) fn lacks_target(self, target: &IgnoreItem) -> bool {
        matches!(target, IgnoreItem::IfSet(path) if !self.writes(path))
    }

    fn lacks_argument(self, test: &Condition) -> bool {
        test.argument().is_some_and(|path| !self.writes(path))
    }

    /// Whether a block of the resource has the argument or the blocks that the path starts with.
    pub(super) fn writes(self, path: &AttrPath) -> bool {
        self.resource.parts().any(|part| part.block().children().any(|item| sets(item, path.root())))
    }
}

/// `is_false_test` answers for each part that is not `&&`, `||` or `surely`.
fn is_false(condition: &Condition, is_false_test: &dyn Fn(&Condition) -> bool) -> bool {
    match condition {
        Condition::And(left, right) => is_false(left, is_false_test) || is_false(right, is_false_test),
        Condition::Or(left, right) => is_false(left, is_false_test) && is_false(right, is_false_test),
        Condition::Surely(inner) => is_false(inner, is_false_test),
        test => is_false_test(test),
    }
}

/// Whether the value is one string with more in it than an interpolation, or one call that makes a string.
pub(super) fn is_never_null(argument: Item) -> bool {
    let text = &argument.document.text;
    let mut tokens = Lexer::new(text, argument.body());
    let Some(first) = tokens.next() else { return false };
    match (first.kind, &text[first.span]) {
        (Kind::Quoted, [_, start, ..]) => *start != b'$' && tokens.next().is_none(),
        (Kind::Heredoc, _) => tokens.next().is_none(),
        (Kind::Word, name) if MAKE_TEXT.iter().any(|function| function.as_bytes() == name) => {
            let mut depth = 0;
            let closes_the_call = |token: Token| {
                depth +=
                    i32::from(matches!(token.kind, Kind::Open(_))) - i32::from(matches!(token.kind, Kind::Close(_)));
                depth == 0
            };
            tokens.any(closes_the_call) && tokens.next().is_none()
        }
        _ => false,
    }
}
