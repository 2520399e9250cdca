//! Rules out a case by the text alone. Most resources lack what a rule asks about, and following values takes far longer.

use super::condition::{Condition, Target};
use super::subject::Inquiry;
use crate::syntax::{AttrPath, Item};

impl Inquiry<'_, '_> {
    /// Whether the condition is false in every use.
    pub(super) fn rules_out(self, condition: &Condition) -> bool {
        // A missing argument is the quickest to see, wherever in the condition it is.
        is_false(condition, &|test| self.lacks_argument(test))
            || is_false(condition, &|test| {
                self.lacks_argument(test)
                    || matches!(test, Condition::Companion(companion, _) if !self.may_have_companion(companion))
            })
    }

    pub(super) fn lacks_target(self, target: &Target) -> bool {
        matches!(target, Target::IfSet(path) if !self.writes(path))
    }

    fn lacks_argument(self, test: &Condition) -> bool {
        match test {
            Condition::Set(path)
            | Condition::OneOf(path, _)
            | Condition::Holds(path, _)
            | Condition::Same(path, _)
            | Condition::Matches(path, _)
            | Condition::Literal(path)
            | Condition::Constant(path)
            | Condition::FromData(path, _)
            | Condition::Calls(path, _) => !self.writes(path),
            _ => false,
        }
    }

    /// Whether a block of the resource has the argument or the blocks that the path starts with.
    fn writes(self, path: &AttrPath) -> bool {
        let is_it = |item: Item| {
            item.is_named(path.root())
                || item.is_named("dynamic") && item.label(0).is_some_and(|label| label == path.root())
        };
        self.resource.parts().any(|part| part.block().children().any(is_it))
    }
}

/// `is_false_test` answers for each part that is neither `&&` nor `||`.
fn is_false(condition: &Condition, is_false_test: &dyn Fn(&Condition) -> bool) -> bool {
    match condition {
        Condition::And(left, right) => is_false(left, is_false_test) || is_false(right, is_false_test),
        Condition::Or(left, right) => is_false(left, is_false_test) && is_false(right, is_false_test),
        test => is_false_test(test),
    }
}
