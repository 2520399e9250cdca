//! The output of `terraform show -json`, as changes to attributes and where each came from.

mod compare;
mod variables;

mod read;

mod display;
mod pattern;
mod set;
mod spelling;
mod values;

mod alike;
mod conflict;
mod narrow;
mod pairs;

mod difference;
mod second;

pub use compare::{at, differ_only_at, is_zero};
pub use difference::{ChangeOrigin, Difference};
pub use display::HIDDEN;
pub use narrow::ResourceBlock;
pub use pattern::ChangePattern;
pub use read::{Destroyed, Plan, PlannedAction, PlannedInstance};
pub use second::NewChange;
pub use set::Plans;
pub use spelling::mean_the_same;
