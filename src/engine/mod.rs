//! What all commands share: the passes of a run, the walk over its resources, and the account of what was not seen.
//!
//! A [`Command`] looks at an [`Analysis`] and returns [`Proposals`]. [`Run::execute`] has `write` find a destination
//! for each, and returns an [`Outcome`]. All of it is facts, which `report` puts into words.

mod advice;
mod analysis;
mod candidate;
mod cause;
mod collisions;
mod coverage;
mod files;
mod finding;
mod grounds;
mod log;
mod named;
mod outcome;
mod overrides;
mod passes;
mod place;
mod placement;
mod proposal;
pub mod providers;
mod run;
mod view;
mod walk;

pub use advice::{AddressInRoot, AdoptionOffer, Advice, Reach, SuggestedCommand, SuggestedEdit};
pub use analysis::Analysis;
pub use candidate::Candidate;
pub use cause::{Cause, EntryFault, MaskingEntry, Staleness};
pub use finding::{Finding, Remedy, Status};
pub use grounds::Grounds;
pub use log::{Fault, FaultKind, FlagOutcome, Gap, GapCause, Log, Needs, Note, NoteKind, StaysIgnored, Tally};
pub use outcome::Outcome;
pub use overrides::{copies_without_override, leftovers_in_units};
pub use passes::{Command, on_workers};
pub use place::{BlockName, Place, Subject};
pub use placement::{Planned, UsedPlan, folder_of};
pub use proposal::{Action, Proposal, Proposals, RuleOrCheck};
pub use run::{Input, Run};
pub use view::ModuleView;
pub use walk::{Undeclared, each_resource};
