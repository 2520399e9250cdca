//! Drift rules: loading them, choosing among them, and matching them against resources.

mod by_type;
mod checks;
mod condition;
mod decision;
mod except;
mod harm;
mod hit;
mod query;

mod companions;
mod declared;
mod referred;
mod rule;
mod siblings;

mod unseen;

mod evaluate;
mod load;
mod selection;

mod book;
mod calling;
mod planned;

mod targets;

mod matching;

mod advice;
mod explains;
mod protected;
mod save;
mod shortcuts;

pub use book::Rulebook;
pub use checks::Check;
pub use decision::{Decision, Unplanned};
pub use harm::Harm;
pub use hit::{AdviceHit, Basis, Doubt, FlagHit, Hit, Hits, Trigger};

pub use load::built_in;
pub use planned::ResourceInPlan;
pub use protected::{Protected, hide_named_secret};
pub use query::ResourceQuery;
pub use rule::{Level, Rule};
pub use save::{ListElement, NewRule, SavedRule, list_argument};
pub use selection::{RuleSelection, RuleSet, RuleState, TriedRules, UnknownRule};
