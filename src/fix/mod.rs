//! The last three passes: [`route`] gives each proposal one destination, [`verify`] makes the new
//! texts and reads them again, and [`commit`] writes them.

mod finding;

mod blocks;

mod drafts;

mod agreement;
mod batch;
mod destination;
mod following;
mod unit_files;

mod copies;
mod sharing;

mod outcomes;

mod commit;
mod entries;
mod first_settings;
mod route;
mod verify;

pub use batch::Batch;
pub use commit::commit;
pub use entries::bring_up_to_date;
pub use finding::{Finding, Fix, Remedy, Status, Written};
pub use first_settings::first_settings;
pub use route::{Routed, Routing, route};
pub use sharing::Sharing;
pub use verify::{offer_unit_changes, verify};
