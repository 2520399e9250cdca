//! What a directory inherits from those above it: `.gitignore` rules, excludes and settings.

use std::path::Path;
use std::sync::Arc;

use ignore::gitignore::Gitignore;

use super::exclude::Excludes;
use super::settings::{CONFIG_FILE, Configurations, Settings};
use crate::problem::Problem;

/// Folders that tools fill with copies of other people's code.
const CACHES: [&str; 3] = [".terraform", ".terragrunt-cache", ".terragrunt-stack"];

#[derive(Clone)]
pub(super) struct Filter<'a> {
    pub settings: Arc<Settings>,
    flag_excludes: &'a Excludes,
    /// Outermost first.
    gitignores: Vec<Arc<Gitignore>>,
}

impl<'a> Filter<'a> {
    /// The filter inside `directory`, and whether the way there leads through a directory that is
    /// left out.
    pub fn at(
        directory: &Path,
        configurations: &Configurations,
        flag_excludes: &'a Excludes,
    ) -> Result<(Self, bool), Problem> {
        let mut filter = Self { settings: configurations.nearest(directory)?, flag_excludes, gitignores: Vec::new() };
        let repository = crate::paths::repository_root(directory);
        let mut is_left_out = false;
        for ancestor in directory.ancestors().collect::<Vec<_>>().into_iter().rev() {
            is_left_out |=
                filter.leaves_out(ancestor, true).is_some() || CACHES.iter().any(|cache| ancestor.ends_with(cache));
            if repository.is_none_or(|root| ancestor.starts_with(root)) && ancestor.join(".gitignore").is_file() {
                filter.add_gitignore(ancestor);
            }
        }
        Ok((filter, is_left_out))
    }

    /// The filter inside a subdirectory, of which `has` says whether it has an entry.
    pub fn inside(
        &self,
        directory: &Path,
        has: impl Fn(&str) -> bool,
        configurations: &Configurations,
    ) -> Result<Self, Problem> {
        let mut filter = self.clone();
        if has(CONFIG_FILE) {
            filter.settings = configurations.load(Some(&directory.join(CONFIG_FILE)))?;
        }
        if has(".git") {
            filter.gitignores.clear();
        }
        if has(".gitignore") {
            filter.add_gitignore(directory);
        }
        Ok(filter)
    }

    fn add_gitignore(&mut self, directory: &Path) {
        // Like git, go on with the lines that are valid.
        let (gitignore, _) = Gitignore::new(directory.join(".gitignore"));
        self.gitignores.push(Arc::new(gitignore));
    }

    /// Why the path is not the run's to report or write.
    pub fn leaves_out(&self, path: &Path, is_directory: bool) -> Option<&'static str> {
        if self.flag_excludes.matches(path) || self.settings.excludes.matches(path) {
            return Some("is excluded");
        }
        let verdict = self
            .gitignores
            .iter()
            .rev()
            .map(|gitignore| gitignore.matched(path, is_directory))
            .find(|found| !found.is_none());
        verdict.is_some_and(|found| found.is_ignore()).then_some("is ignored by git")
    }
}
