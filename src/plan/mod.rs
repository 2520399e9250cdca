//! The output of `terraform show -json`, as changes to attributes and where each came from.

mod address;
mod compare;
mod difference;
mod read;

pub use difference::{Difference, HIDDEN, Origin};
pub use read::{Action, Block, Instance, Plan};
