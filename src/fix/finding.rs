//! A proposal, with what becomes of it.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use crate::analyze::{Cause, Decision, Obstacle, RepairStep, RuleOrCheck, Subject};
use crate::config::terraform::FileLine;
use crate::language::edit::Splice;
use crate::language::lifecycle::LifecycleFlags;
use crate::language::syntax::AttrPath;
use crate::project::UnitId;
use crate::system::text::Text;

#[derive(Debug)]
pub struct Finding {
    pub rule_or_check: RuleOrCheck,
    pub subject: Arc<Subject>,
    pub paths: Vec<AttrPath>,
    pub set: LifecycleFlags,
    pub cause: Cause,
    /// Where the values that it rests on are written.
    pub sources: Vec<FileLine>,
    pub remedy: Remedy,
    pub status: Status,
    /// The files that change for it, if their texts were asked for. For a copy of a module it is the folder.
    pub(super) targets: Vec<PathBuf>,
    /// The unit whose `generate` blocks change for it.
    pub(super) unit: Option<UnitId>,
    /// What an editor or a code review can offer for it alone, if that was asked for.
    pub fixes: Vec<Fix>,
}

#[derive(Debug)]
pub enum Remedy {
    Write(Written),
    Decide(Decision),
    CannotIgnore(Obstacle),
    CannotEdit(Obstacle),
}

#[derive(Debug)]
pub enum Written {
    OwnList,
    /// What is in force comes from this other file.
    OtherList {
        file: String,
        is_generated: bool,
    },
    Override,
    /// Through the override in this file, which several units include.
    SharedOverride(PathBuf),
    /// Through the override in the copy in this folder.
    VendoredOverride(PathBuf),
    Removal,
    /// In the provider's `ignore_tags`.
    Provider {
        is_removal: bool,
    },
    Repairs(Vec<RepairStep>),
    Refresh,
    ClearedLeftovers,
    DeletedBlock,
}

#[derive(Debug, Clone)]
pub struct Fix {
    pub file: PathBuf,
    pub before: Text,
    pub splice: Splice,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Manual,
    Fixable,
    Fixed,
}
