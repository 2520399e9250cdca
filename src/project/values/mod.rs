//! How each module is used: which values its variables take in the roots and calls that lead to it.
//!
//! The number of chains of calls can grow exponentially. So a module's uses are worked out only for the
//! variables and branches that a question reads, from its callers' uses, and those with the same values are one.

mod sources;
mod usage;

mod callers;
mod variable_files;

mod uses;

mod proof;

mod alternatives;
mod roots;
mod starts;

mod explore;
mod instance;
mod keys;
mod origins;

pub use explore::{Answer, QueryScope, SharedEvaluator};
pub use sources::DiskSources;
pub use usage::{Cases, Provenance, TooMany};
pub use uses::Uses;
pub use variable_files::loading_order;
