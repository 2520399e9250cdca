//! The values that lie outside Terraform's own files. Few rules need them, so they are asked for one by one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use path_clean::PathClean;

use crate::config::terragrunt::{Environment, Inputs, TrackedFiles, Unit};
use crate::project::{Inheritance, Options};
use crate::system::memo::Memo;
use crate::system::paths::repository_root;
use crate::system::problem::Problem;
use crate::system::text::Text;

pub trait Sources: Sync {
    /// A `.tfvars` file, or one that `file()` reads. `None` if it does not exist.
    fn file(&self, path: &Path) -> Result<Option<Text>, Problem>;

    /// Whether git ignores the file.
    fn is_ignored(&self, path: &Path) -> bool;

    fn inputs(&self, unit: &Unit) -> Inputs;
}

pub struct DiskSources<'a> {
    options: &'a Options,
    environment: Environment<'a>,
    files: Memo<PathBuf, Result<Option<Text>, Problem>>,
    inheritance: Inheritance<'a>,
    ignored: Memo<PathBuf, bool>,
    /// By the root of each repository.
    tracked: Memo<PathBuf, Option<Arc<TrackedFiles>>>,
}

impl<'a> DiskSources<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            environment: Environment::new(&options.disk, &options.variables),
            files: Memo::default(),
            inheritance: Inheritance::new(options),
            ignored: Memo::default(),
            tracked: Memo::default(),
        }
    }

    /// Git keeps a file that it tracks, whatever its lists say.
    fn is_tracked(&self, path: &Path) -> bool {
        let in_index = |root: &Path| {
            let tracked = self.tracked.get(root.to_owned(), || TrackedFiles::read(root).map(Arc::new))?;
            let inside = path.strip_prefix(root).ok()?;
            Some(tracked.has(inside) && tracked.lists_contents_of(inside.parent()?))
        };
        repository_root(path).and_then(in_index).unwrap_or(false)
    }
}

impl Sources for DiskSources<'_> {
    fn file(&self, path: &Path) -> Result<Option<Text>, Problem> {
        let read = || if path.symlink_metadata().is_ok() { self.options.disk.read(path).map(Some) } else { Ok(None) };
        self.files.get(path.to_owned(), read)
    }

    fn is_ignored(&self, path: &Path) -> bool {
        let find = || {
            self.ignored.get(path.to_owned(), || {
                self.inheritance.is_ignored(&path.clean(), false) && !self.is_tracked(&path.clean())
            })
        };
        self.ignored.known(path).unwrap_or_else(find)
    }

    fn inputs(&self, unit: &Unit) -> Inputs {
        unit.inputs(&self.environment)
    }
}
