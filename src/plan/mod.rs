//! The output of `terraform show -json`, as changes to attributes and where each came from.

mod compare;
mod variables;

mod read;

mod accept;
mod display;
mod set;
mod spelling;
mod values;

mod conflict;
mod narrow;
mod pairs;

mod difference;

pub use accept::Accept;
pub use compare::{at, is_zero};
pub use difference::{ChangeOrigin, Difference};
pub use display::HIDDEN;
pub use narrow::ResourceBlock;
pub use read::{Destroyed, Plan, PlannedAction, PlannedInstance};
pub use set::Plans;
pub use spelling::mean_the_same;
