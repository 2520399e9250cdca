//! Paths as reports and configuration files spell them.

use std::path::{MAIN_SEPARATOR, Path};

/// With `/` on every platform.
pub fn slashed(path: &Path) -> String {
    let text = path.to_string_lossy();
    if MAIN_SEPARATOR == '/' { text.into_owned() } else { text.replace(MAIN_SEPARATOR, "/") }
}

/// `path` as seen from `base`.
pub fn relative(path: &Path, base: &Path) -> String {
    let text = match path.strip_prefix(base) {
        Ok(inside) => slashed(inside),
        Err(_) => slashed(pathdiff::diff_paths(path, base).as_deref().unwrap_or(path)),
    };
    if text.is_empty() { ".".to_owned() } else { text }
}

pub fn repository_root(directory: &Path) -> Option<&Path> {
    directory.ancestors().find(|ancestor| ancestor.join(".git").exists())
}
