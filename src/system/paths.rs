//! Paths as reports and configuration files spell them.

use std::io;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf, Prefix};

pub trait RealPath {
    /// Absolute and free of links. Use it in place of `canonicalize`, which on Windows starts a path
    /// with `\\?\`. In a module's source, that would read as a subdirectory and a query.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        let real = self.canonicalize()?;
        // The standard library puts the prefix back wherever a long path needs it.
        let plain = match prefix(&real) {
            Some(Prefix::VerbatimDisk(letter)) => PathBuf::from(format!("{}:", char::from(letter))),
            Some(Prefix::VerbatimUNC(host, share)) => format!(r"\\{}\{}", host.display(), share.display()).into(),
            _ => return Ok(real),
        };
        Ok(plain.join(real.components().skip(1).collect::<PathBuf>()))
    }
}

/// The text of an existing file's path, for a call into Windows. In this form it may be longer than 260 characters.
#[cfg(windows)]
pub fn verbatim(path: &Path) -> io::Result<String> {
    path.canonicalize()?.into_os_string().into_string().map_err(|_| io::ErrorKind::InvalidFilename.into())
}

/// The drive or the network share, on Windows.
fn prefix(path: &Path) -> Option<Prefix<'_>> {
    match path.components().next()? {
        Component::Prefix(prefix) => Some(prefix.kind()),
        _ => None,
    }
}

/// With `/` on every platform.
pub fn slashed(path: &Path) -> String {
    let text = path.to_string_lossy();
    if MAIN_SEPARATOR == '/' { text.into_owned() } else { text.replace(MAIN_SEPARATOR, "/") }
}

/// `path` as seen from `base`.
pub fn relative(path: &Path, base: &Path) -> String {
    // A report does this for each finding. Comparing components would add 7% to the instructions of such a run.
    if let Some((path, base)) = path.to_str().zip(base.to_str())
        && let Some(inside) = path.strip_prefix(base).and_then(|rest| rest.strip_prefix('/'))
        && !inside.starts_with(['.', '/'])
        && !inside.ends_with(['.', '/'])
        && cfg!(unix)
        && !inside.is_empty()
    {
        return inside.to_owned();
    }
    let text = match path.strip_prefix(base) {
        Ok(inside) => slashed(inside),
        // No relative path leads to another drive.
        Err(_) if prefix(path) != prefix(base) => slashed(path),
        Err(_) => slashed(pathdiff::diff_paths(path, base).as_deref().unwrap_or(path)),
    };
    if text.is_empty() { ".".to_owned() } else { text }
}

/// The same as `path.starts_with(directory)`, which takes both apart. Mostly their bytes show it.
pub fn lies_in(path: &Path, directory: &Path) -> bool {
    let rest = path.as_os_str().as_encoded_bytes().strip_prefix(directory.as_os_str().as_encoded_bytes());
    cfg!(unix) && matches!(rest, Some([] | [b'/', ..])) || path.starts_with(directory)
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn repository_root(directory: &Path) -> Option<&Path> {
    repository_root_by(directory, |git| git.exists())
}

/// For a caller that remembers which paths exist.
pub fn repository_root_by(directory: &Path, exists: impl Fn(PathBuf) -> bool) -> Option<&Path> {
    directory.ancestors().find(|ancestor| exists(ancestor.join(".git")))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Most runs of the tests are not on Windows, where alone the mistake would show.
    #[test]
    fn no_other_file_calls_canonicalize() {
        let sources = crate::system::disk::visible_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        let calls_it = |file: &PathBuf| std::fs::read_to_string(file).unwrap().contains("canonicalize(");
        let callers: Vec<_> = sources.filter(|file| !file.ends_with("src/system/paths.rs")).filter(calls_it).collect();
        assert!(callers.is_empty(), "use RealPath::real_path in {callers:?}");
    }
}
