//! A directory as Terraform sees it: resources, override files, what is in force, values, provider versions.

// Each file uses only those above it.

mod choices;
mod name;
mod truth;

mod lock;
mod requirement;
pub mod skip;

mod call;
mod file;
mod installed;

mod constraints;
mod outline;
mod reads;
mod source_lines;

mod cache;
mod frames;
mod resource;

mod instances;

mod tracing;
mod variables;

mod links;
mod lookup;
mod resolver;

mod alike;
mod ignore_tags;
mod module;

mod functions;
mod provider;
mod references;
mod referrers;
mod spelling;

mod evidence;

pub use alike::{AlikeMember, identity};
pub use call::{ModuleCall, Upstream};
pub use choices::Choices;
pub use constraints::{Configuration, Constraints};
pub use evidence::{Evidence, META_ARGUMENTS, Repair};
pub use file::{ConfigFile, Declaration, Entry, IgnoreList, TERRAGRUNT_SIGNATURE};
pub use frames::{ModuleEvaluator, ModuleId, ModuleResolver, ProjectView, RootVariables, StartId};
pub use functions::changes_in_every_plan;
pub use ignore_tags::{TagKey, passed_tags, speaks_of_tags};
pub use installed::{InstalledModule, Manifest};
pub use instances::{BlockInstance, Instances, Repetition, any_pair, pair};
pub use links::{InInstance, ReferredInstance};
pub use lock::LockFile;
pub use lookup::{Lookup, Matched, OwnValues, PathMatch, sets};
pub use module::{Module, Surroundings};
pub use name::{FileName, is_variable_file};
pub use outline::{Blocks, FileLine, Outline, SymbolKind};
pub use reads::{Reads, WrittenAt};
pub use references::written_address;
pub use referrers::Referrers;
pub use requirement::UNKNOWN_TEXT;
pub use resource::{Part, Resource, Setting};
pub use source_lines::SourceLines;
pub use tracing::new_argument;
pub use truth::Truth;
