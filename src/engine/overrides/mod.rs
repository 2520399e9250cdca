//! Overrides that no longer fit: their module has changed, or their `generate` block is gone.

mod leftovers;
mod moves;
mod refresh;

pub use leftovers::leftovers_in_units;
pub use refresh::copies_without_override;
pub(super) use refresh::{Refresh, refresh};
