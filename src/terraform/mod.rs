//! A directory as Terraform sees it: resources, override files, what is in force, provider versions.

mod calls;
mod evidence;
mod file;
mod installed;
mod lock;
mod lookup;
mod module;
mod name;
mod provider;
mod references;
mod resource;
pub mod skip;
mod truth;
mod values;

pub use evidence::Evidence;
pub use file::{ConfigFile, Declaration, Entry, IgnoreList, ModuleCall};
pub use installed::{InstalledModule, Manifest};
pub use lock::LockFile;
pub use lookup::{Found, What};
pub use module::{Module, Root, Surroundings};
pub use name::FileName;
pub use resource::{Part, Resource};
pub use truth::Truth;
pub use values::Mention;
