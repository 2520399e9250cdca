//! `exclude` in the configuration, and `--exclude`.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet};
use path_clean::PathClean;

use crate::language::fields::Mistake;
use crate::system::paths::relative;

#[derive(Debug, Clone, Default)]
pub struct Excludes {
    base: PathBuf,
    globs: GlobSet,
}

impl Excludes {
    pub fn glob(text: &str, base: &Path) -> Result<Glob, Mistake> {
        let invalid = |error: globset::Error| Mistake::new(error.to_string(), "Write a glob such as examples/**.");
        // Without the `/**`, the directory itself matches and is never entered.
        let directory = text.strip_suffix("/**").filter(|directory| !directory.is_empty()).unwrap_or(text);
        Glob::new(&relative(&base.join(directory).clean(), base)).map_err(invalid)
    }

    pub fn new(base: &Path, globs: Vec<Glob>) -> Result<Self, Mistake> {
        let globs =
            GlobSet::new(globs).map_err(|error| Mistake::new(error.to_string(), "Use fewer or simpler globs."))?;
        Ok(Self { base: base.to_owned(), globs })
    }

    /// Whether a glob matches this very path. The walk asks about each directory on the way to it.
    pub(super) fn matches(&self, path: &Path) -> bool {
        !self.globs.is_empty() && !self.base.starts_with(path) && self.globs.is_match(relative(path, &self.base))
    }
}
