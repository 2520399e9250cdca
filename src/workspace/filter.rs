//! What a directory inherits from those above it: `.gitignore` rules, excludes, settings and the
//! lock file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::Gitignore;

use super::exclude::Excludes;
use super::settings::{CONFIG_FILE, Configurations, Settings};
use crate::memo::Memo;
use crate::problem::Problem;
use crate::terraform::LockFile;

/// Folders that tools fill with copies of other people's code.
const CACHES: [&str; 3] = [".terraform", ".terragrunt-cache", ".terragrunt-stack"];

/// Makes the filters of one run.
pub(super) struct Filters<'a> {
    pub configurations: &'a Configurations<'a>,
    pub flag_excludes: &'a Excludes,
    pub gitignores: Memo<PathBuf, Arc<Gitignore>>,
}

#[derive(Clone)]
pub(super) struct Filter<'a> {
    pub settings: Arc<Settings>,
    pub lock: Option<Arc<Path>>,
    flag_excludes: &'a Excludes,
    /// Outermost first.
    gitignores: Vec<Arc<Gitignore>>,
}

impl<'a> Filters<'a> {
    /// The filter inside `directory`, and whether the way there leads through a directory that is
    /// left out.
    pub fn at(&self, directory: &Path) -> Result<(Filter<'a>, bool), Problem> {
        let settings = self.configurations.nearest(directory)?;
        let mut filter = Filter { settings, lock: None, flag_excludes: self.flag_excludes, gitignores: Vec::new() };
        let (mut is_excluded, mut is_ignored) = (false, false);
        for ancestor in directory.ancestors().collect::<Vec<_>>().into_iter().rev() {
            let has = |name: &str| ancestor.join(name).exists();
            is_excluded |= filter.excludes(ancestor) || CACHES.iter().any(|cache| ancestor.ends_with(cache));
            is_ignored = (is_ignored || filter.ignores(ancestor, true)) && !has(".git");
            self.take_in(&mut filter, ancestor, has);
        }
        Ok((filter, is_excluded || is_ignored))
    }

    /// The filter inside a subdirectory, of which `has` says whether it has an entry.
    pub fn inside(
        &self,
        outer: &Filter<'a>,
        directory: &Path,
        has: impl Fn(&str) -> bool,
    ) -> Result<Filter<'a>, Problem> {
        let mut filter = outer.clone();
        if has(CONFIG_FILE) {
            filter.settings = self.configurations.load(Some(&directory.join(CONFIG_FILE)))?;
        }
        self.take_in(&mut filter, directory, has);
        Ok(filter)
    }

    fn take_in(&self, filter: &mut Filter, directory: &Path, has: impl Fn(&str) -> bool) {
        // What lies above a repository has no say in it.
        if has(".git") {
            filter.gitignores.clear();
            filter.lock = None;
        }
        if has(".gitignore") {
            // Like git, go on with the lines that are valid.
            let compile = || Arc::new(Gitignore::new(directory.join(".gitignore")).0);
            filter.gitignores.push(self.gitignores.get(directory.to_owned(), compile));
        }
        if has(LockFile::NAME) {
            filter.lock = Some(directory.join(LockFile::NAME).into());
        }
    }
}

impl Filter<'_> {
    fn excludes(&self, path: &Path) -> bool {
        self.flag_excludes.matches(path) || self.settings.excludes.matches(path)
    }

    fn ignores(&self, path: &Path, is_directory: bool) -> bool {
        let mut verdicts = self.gitignores.iter().rev().map(|gitignore| gitignore.matched(path, is_directory));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }

    /// Why the path is not the run's to report or write.
    pub fn leaves_out(&self, path: &Path, is_directory: bool) -> Option<&'static str> {
        if self.excludes(path) {
            Some("is excluded")
        } else {
            self.ignores(path, is_directory).then_some("is ignored by git")
        }
    }
}
