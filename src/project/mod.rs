//! One picture of the project: [`discover`] finds and scans its files, and [`Discovery::link`] builds the graph
//! of who uses what. Nothing here judges a resource.

mod exclude;
mod ids;
mod scope;

mod options;
mod settings;
mod unknown;

mod directory;
mod inherited;
mod reader;
mod shared_code;

mod discover;
mod focus;
mod graph;
mod link;
mod widen;

pub mod values;

mod estate;
pub mod trace;

pub use directory::{LeftOut, UserFile};
pub use discover::{Discovery, discover, project_root};
pub use estate::{Estate, EstateRoot};
pub use exclude::Excludes;
pub use focus::Focus;
pub use graph::{
    Call, CallTarget, ExistingOverride, FileOrigin, Folder, FolderId, FolderKind, Graph, Member, MissingCode, NoUnit,
    Relation, ReportedAt, UnitId, UnitNode, UnitPart,
};
pub use inherited::Inheritance;
pub use link::call_of_installed;
pub use options::Options;
pub use scope::PathScope;
pub use settings::{CONFIG_FILE, Settings, SettingsLoader};
pub use shared_code::{CodeDoubt, NewCopy, ParentConfig, VendoredCopy};
