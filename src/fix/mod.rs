//! The last three passes: [`route`] gives each proposal one destination, [`verify`] makes the new
//! texts and reads them again, and [`commit`] writes them.

mod drafts;
mod finding;

mod agreement;
mod blocks;
mod destination;

mod commit;
mod entries;
mod route;
mod verify;

pub use commit::commit;
pub use entries::bring_up_to_date;
pub use finding::{Finding, Fix, Remedy, Status, Written};
pub use route::{Routed, Wanted, route};
pub use verify::{Batch, offer_unit_changes, verify};
