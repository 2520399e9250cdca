//! What the trace is asked, and what it answers. No answer holds a value, except for the edits themselves.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value as Json;

use super::files::SourceFile;
use crate::config::schema::Shape;
use crate::config::terraform::FileLine;
use crate::language::address::InstanceAddress;
use crate::language::edit::Argument;
use crate::language::syntax::{AttrPath, ItemId};
use crate::project::FolderId;

/// How Terraform was run for one plan.
pub struct PlannedRoot<'a> {
    /// A plain root, or the root module of a unit.
    pub folder: FolderId,
    /// The plan's `variables`.
    pub variables: BTreeMap<&'a str, &'a Json>,
    /// The `-var=…` and `-var-file=…` that were passed, in order. `None` for a saved plan, which does not say.
    pub arguments: Option<&'a [String]>,
    /// All the instances in the plan. They stand in where a `count` or a `for_each` is not known.
    pub addresses: Vec<&'a InstanceAddress>,
    /// `terraform.workspace`, if it is known.
    pub workspace: Option<&'a str>,
}

/// Asks for one attribute of one instance to have its real value.
pub struct ValueRequest<'a> {
    /// The position of its plan.
    pub plan: usize,
    pub address: &'a InstanceAddress,
    /// A set is named whole, since its elements have no positions.
    pub path: &'a AttrPath,
    /// Both are the values at `path`. A real null takes the key out.
    pub planned: &'a Json,
    pub real: &'a Json,
    /// That of the whole resource.
    pub shape: Option<Shape<'a>>,
    pub instance: &'a InstanceSides,
}

/// All the attributes of an instance, as they really are and as its plan would leave them.
#[derive(Default)]
pub struct InstanceSides {
    pub real: Json,
    pub planned: Json,
}

#[derive(Debug)]
pub struct TracedValue {
    /// Where the value is written now, or where its trail ends. For one that is not set, that is what it belongs in.
    pub written_at: Option<FileLine>,
    pub edits: Result<Adoption, NotAdoptable>,
}

#[derive(Debug)]
pub struct Adoption {
    /// Empty if the code has the real value already. Several requests may share an edit.
    pub edits: Vec<ValueEdit>,
    /// The other requests whose attributes these edits change too, up to 256. Without them, this one is refused.
    pub needs: Vec<usize>,
}

#[derive(Debug, Clone)]
pub struct ValueEdit {
    pub file: Arc<SourceFile>,
    pub item: ItemId,
    pub argument: Argument,
    /// `None` takes the argument out.
    pub value: Option<Json>,
    /// In the old text: that of the value, or of what a new one goes into.
    pub line: usize,
}

#[derive(Debug, Clone)]
pub struct NotAdoptable {
    pub cause: NotAdoptableCause,
    /// Where the trail ends. For [`NotAdoptableCause::Invalid`], it is the condition.
    pub at: Option<FileLine>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum NotAdoptableCause {
    /// The edit would, or may, change these too. There is at least one, and only the first few are kept.
    Shared(Vec<OtherReader>),
    Computed,
    /// It comes from a resource, a data source or a unit's dependency.
    FromResource,
    /// It comes from `-var` or `TF_VAR_`, or the plan is older than the `.tfvars` file.
    CommandLine,
    /// It comes from Terragrunt's `get_env`.
    Environment,
    RemoteModule,
    GeneratedFile,
    OutsideProject,
    /// The plan's variables fit each of these.
    SeveralVariableFiles(Vec<PathBuf>),
    Sensitive,
    /// It comes from this `.tfvars` or data file, or may, and the file does not parse.
    BrokenFile(PathBuf),
    /// The code at hand does not have the instance.
    NoCode,
    /// The code does not give the planned value: the plan is stale, or the provider stores something else.
    NotAsPlanned,
    /// The editor refuses the place, or the attribute does not get the real value from it.
    Unwritable,
    /// A `validation` or a `precondition` would fail.
    Invalid,
}

/// Something beside the attribute that an edit reaches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OtherReader {
    pub kind: ReaderKind,
    /// Such as `aws_ebs_volume.data["logs"]`, `output.size` or `provider.aws`.
    pub name: String,
    /// The directory of its root or unit, unless it is in the request's own plan.
    pub root: Option<PathBuf>,
    /// The `.tfvars` file with which that root is run.
    pub variable_file: Option<PathBuf>,
    /// Whether it is in the root of a plan, and in another workspace than that plan.
    pub is_in_other_workspace: bool,
    pub at: Option<FileLine>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReaderKind {
    /// Another resource, or a data source.
    Resource,
    /// Another instance of the same block.
    Instance,
    /// Another attribute of the same instance.
    Attribute,
    /// The `count`, `for_each` or `enabled` of a block.
    Count,
    Output,
    Provider,
    /// A module whose code is not at hand.
    Call,
    /// A backend, an `import` block, or a part of a unit other than its inputs.
    Setting,
    /// Something that is not understood, and may read anything.
    Unreadable,
}
