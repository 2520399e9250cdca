//! Permissions, where the platform has them.

#![cfg_attr(not(unix), allow(unused_mut, unused_variables))]

use std::fs::{self, DirBuilder, Metadata};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::Path;

pub fn is_executable(file: &Metadata) -> bool {
    #[cfg(unix)]
    return file.permissions().mode() & 0o100 != 0;
    #[cfg(not(unix))]
    return false;
}

/// Makes the file executable for all who can read it, or for nobody.
pub fn set_executable(path: &Path, is_executable: bool) -> io::Result<()> {
    let mut permissions = fs::metadata(path)?.permissions();
    #[cfg(unix)]
    permissions
        .set_mode(permissions.mode() & !0o111 | if is_executable { (permissions.mode() & 0o444) >> 2 } else { 0 });
    fs::set_permissions(path, permissions)
}

/// Makes the directory, and those that lead to it, for the user alone.
pub fn private_directory(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder.recursive(true).create(path)
}
