//! Drift rules: loading them, choosing among them, and matching them against resources.

mod book;
mod checks;
mod condition;
mod evaluate;
mod load;
mod matching;
mod protected;
mod rule;
mod selection;

pub use book::Rulebook;
pub use checks::Check;
pub use matching::{Hit, Hold};
pub use protected::{Guarded, protection};
pub use rule::{Level, Rule};
pub use selection::{Choice, RuleSet, State, UnknownRule};
