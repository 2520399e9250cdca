//! The parts of the graph that lie between modules: included files, stacks' templates and vendored copies.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::directory::UserFile;
use super::ids::{FolderId, UnitId};
use crate::config::overrides::OverrideFile;
use crate::config::terraform::{ConfigFile, Upstream};
use crate::config::vendor::{ExistingCopy, PackageFile};
use crate::language::syntax::Document;

/// A Terragrunt file that units include.
#[derive(Debug)]
pub struct ParentConfig {
    pub user_file: UserFile,
    pub document: Arc<Document>,
    pub includers: Vec<UnitId>,
    /// Whether a block in it would, or may, reach something beside these units.
    pub has_other_readers: bool,
    pub is_link: bool,
}

/// One `unit` block of a stack.
#[derive(Debug, Clone)]
pub struct StackUse {
    /// The user's stack that leads to it.
    pub stack: Arc<UserFile>,
    /// The template's source, if it is not in the project.
    pub remote_template: Option<String>,
}

/// A copy of a remote module beside its caller, as it is or as `--vendor` would make it.
///
/// ```hcl
/// module "vpc" {
///   # tfsteady-vendored: terraform-aws-modules/vpc/aws 5.0.0
///   source = "./vendor/vpc"
/// }
/// ```
#[derive(Debug)]
pub struct VendoredCopy {
    pub caller: Arc<ConfigFile>,
    pub caller_folder: FolderId,
    pub user_file: Arc<UserFile>,
    pub call: String,
    pub upstream: Upstream,
    pub root: PathBuf,
    /// The folders of the copy. The called module's comes first.
    pub folders: Vec<FolderId>,
    pub on_disk: Option<ExistingCopy>,
    /// What the copy is going to hold, if it is new or of another version.
    pub new_copy: Option<NewCopy>,
    /// Whether the call names another version, and the copy cannot be upgraded to it.
    pub is_behind: bool,
    /// The file that keeps a newer version from replacing the copy, because it was changed by hand.
    pub edited: Option<PathBuf>,
    /// Whether another call leads into the copy too.
    pub is_shared: bool,
}

#[derive(Debug, Default)]
pub struct NewCopy {
    pub files: BTreeMap<PathBuf, PackageFile>,
    /// The files that lie in the copy's folder now, and are replaced or deleted.
    pub present: BTreeMap<PathBuf, PackageFile>,
    /// Those of the files that Terraform is known to read.
    pub read: Vec<PathBuf>,
    /// For each folder of the copy, the override that the download has: `--installed` may have written one.
    pub overrides: Vec<Option<OverrideFile>>,
    pub stray_links: Vec<PathBuf>,
    pub uses_module_path: bool,
    /// A file or folder that the module needs, and that is not a part of its download.
    pub needs_outside: Option<PathBuf>,
    /// A `.gitignore` that the module reads, and that has to change for git to keep the whole copy.
    pub reads_ignore_file: Option<PathBuf>,
    pub is_ignored_by_git: bool,
    /// Whether files that are no copy of ours lie where it would go.
    pub is_folder_taken: bool,
}

/// Why the code at hand may lack something that a plan of the unit has.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CodeDoubt {
    /// It is from a cache that has no list of its files.
    Incomplete,
    /// It is from a cache, and its tag may have been moved since.
    MovedTag,
    /// This file stays in force in a cache, though its `generate` block is gone.
    Leftover(PathBuf),
}
