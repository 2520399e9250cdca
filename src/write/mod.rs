//! Turns changes into new files.
//!
//! [`route`] gives each [`Change`] a [`Destination`], or the [`Obstacle`] that keeps it from having one. Its
//! drafts then make the new texts and read them again, and [`commit`] writes them.

mod batch;
mod callers;
mod change;
mod commit;
mod destinations;
mod event;
mod fixes;
mod following;
mod generate_blocks;
mod obstacle;
mod override_draft;
mod route;
mod unit_files;
mod vendoring;

pub use batch::Batch;
pub use change::{Change, EntryRepair, ListEntry, Operation, TargetBlock, TargetKind};
pub use commit::commit;
pub use destinations::{BlockNeeds, Destination, NeededEntries, accept_value, destination_of_text};
pub use event::{VendorEvent, WriteEvent};
pub use fixes::{Fix, fix_in_place, fix_of_file};
pub use obstacle::Obstacle;
pub use override_draft::{Overrides, StaleOverrides};
pub use route::{FollowUp, Mode, Route, Routed, Routing, route};
