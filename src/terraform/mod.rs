//! A directory as Terraform sees it: resources, override files, what is in force, provider versions.

// Each file uses only those above it.

mod name;
mod truth;

mod lock;
mod requirement;
pub mod skip;

mod call;
mod file;
mod installed;
mod resource;

mod constraints;
mod found;
mod mention;

mod module;

mod values;

mod lookup;

mod functions;
mod provider;
mod references;
mod spelling;

mod evidence;

pub use call::ModuleCall;
pub use constraints::{Configuration, Constraints};
pub use evidence::{Evidence, Repair};
pub use file::{ConfigFile, Declaration, Entry, IgnoreList};
pub use found::{Found, What};
pub use installed::{InstalledModule, Manifest};
pub use lock::LockFile;
pub use mention::Mention;
pub use module::{Module, Surroundings};
pub use name::FileName;
pub use requirement::UNKNOWN_TEXT;
pub use resource::{Part, Resource};
pub use truth::Truth;
