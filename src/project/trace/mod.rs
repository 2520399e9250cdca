//! Finds where the real value of an attribute has to be written, and proves that writing it changes nothing else.
//!
//! Both directions rest on the one evaluator, whose values carry a trail when it traces:
//!
//! 1. A [`snapshot`] evaluates everything in a root that a plan can show: each argument of each instance, each
//!    `count`, each output.
//! 2. [`differences`] walks an attribute's value down to the leaves that differ from the real value. The trail of each
//!    leaf gives the places where another value could be written, likeliest first.
//! 3. [`search`] writes the first place of every leaf into a copy of the text, takes new snapshots of all the roots
//!    that read those files, and [`compare`]s them with the old. A leaf whose edit changes something else, or misses
//!    its attribute, moves on to its next place. One that has none left cannot be adopted.
//!
//! So a place is only ever a guess, and what is returned has been evaluated. Nothing here writes a file.

mod request;

mod files;
mod matching;

mod version;

mod variables;

mod blocks;
mod snapshot;

mod compare;
mod differences;
mod lists;
mod writes;

mod workspaces;

mod readers;
mod trial;

mod search;

pub mod since;

#[cfg(test)]
mod tests;

pub use files::SourceFile;
pub use request::{
    Adoption, InstanceSides, NotAdoptable, NotAdoptableCause, OtherReader, PlannedRoot, ReaderKind, TracedValue,
    ValueEdit, ValueRequest,
};
pub use search::trace;
