//! The three places where code is found: a plain directory, a Terragrunt unit, and the modules
//! that `terraform init` installed.

mod installed;
mod own_files;
mod plain;
mod unit;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) use plain::examine_plain;
pub(super) use unit::examine_unit;

use super::tree::Tree;
use crate::workspace::Directory;

/// A local module, as a unit or the root of a plan uses it.
#[derive(Debug, Clone)]
pub(super) struct Use {
    pub module: PathBuf,
    /// The directory that Terraform or Terragrunt is run in.
    pub root: PathBuf,
    /// The root's lock file.
    pub lock: Option<Arc<Path>>,
    pub calls: Vec<String>,
    /// Whether the root reaches it through overrides, and so needs no edit in place.
    pub is_overridden: bool,
}

impl Use {
    pub fn of_tree(tree: Tree, root: &Directory, is_overridden: bool) -> Vec<Self> {
        let nodes = tree.nodes.into_iter();
        nodes
            .map(|(module, node)| Self {
                module,
                root: root.path.clone(),
                lock: root.lock.clone(),
                calls: node.calls,
                is_overridden,
            })
            .collect()
    }
}
