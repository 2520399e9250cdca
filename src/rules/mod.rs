//! Drift rules: loading them, choosing among them, and matching them against resources.

mod checks;
mod condition;
mod evaluate;
mod fields;
mod load;
mod matching;
mod pattern;
mod protected;
mod rule;
mod selection;

pub use checks::Check;
pub use fields::{Fields, Mistake};
pub use load::{built_in, read_user_rules};
pub use matching::Hit;
pub use pattern::ResourcePattern;
pub use protected::protection;
pub use rule::{Level, Rule};
pub use selection::{Choice, RuleSet, State, UnknownRule};
