//! What is worth saying about a write.

use std::path::PathBuf;

#[derive(Debug)]
pub enum WriteEvent {
    /// This many units get one block in `file`.
    Shared { file: PathBuf, units: usize },
    /// With `--shared`, one block in `file` would serve this many units.
    CouldShare { file: PathBuf, units: usize },
    /// The units that include this file get blocks of their own again.
    Unshared(PathBuf),
    /// This template of a stack changes, so its units have to be generated again.
    Regenerate(PathBuf),
    /// What becomes of the vendored copy in this folder.
    Vendored(PathBuf, VendorEvent),
    /// An override goes into a copy that `terraform init` has made.
    NotLasting,
    /// This file was replaced, and has a second hard link.
    HardLink(PathBuf),
}

#[derive(Debug)]
pub enum VendorEvent {
    Copied {
        source: String,
        files: usize,
        bytes: usize,
    },
    /// The value of `path.module` changes with the module's folder.
    MovesModulePath,
    StrayLink(PathBuf),
    Removed,
    /// It has no override any more, but this file was edited.
    Kept(PathBuf),
}
