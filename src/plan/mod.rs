//! The output of `terraform show -json`, as changes to attributes and where each came from.

mod compare;
mod difference;
mod display;
mod read;

pub use difference::{Difference, Origin};
pub use display::HIDDEN;
pub use read::{Action, Instance, Plan};
