//! The output of `terraform show -json`, as changes to attributes and where each came from.

mod compare;
mod knowledge;
mod variables;

mod read;

mod display;
mod pattern;
mod set;
mod spelling;
mod values;

mod alike;
mod conflict;
mod inner;
mod likeness;
mod losses;
mod narrow;
mod pairs;
mod revisions;

mod difference;
mod renames;
mod second;
mod shifts;

pub use compare::{at, decoded, differ_only_at, is_empty, is_zero};
pub use difference::{ChangeOrigin, Difference};
pub use display::HIDDEN;
pub use display::differing_elements;

pub use knowledge::KNOWN_VALUES;
pub use losses::{DestroyedCredential, Loss};
pub use narrow::{ResourceBlock, UnseenBlock};
pub use pattern::ChangePattern;
pub use read::{Destroyed, OtherActions, Plan, PlannedAction, PlannedInstance};
pub use renames::{MovedBlock, Rename};
pub use second::NewChange;
pub use set::Plans;

pub use spelling::mean_the_same;
