//! The values that lie outside Terraform's own files. Few rules need them, so they are asked for one by one.

use std::path::{Path, PathBuf};

use path_clean::PathClean;

use crate::config::terragrunt::{Environment, Inputs, Unit};
use crate::project::{Inheritance, Options};
use crate::system::memo::Memo;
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
}

impl<'a> DiskSources<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            environment: Environment::new(&options.disk, &options.variables),
            files: Memo::default(),
            inheritance: Inheritance::new(options),
            ignored: Memo::default(),
        }
    }
}

impl Sources for DiskSources<'_> {
    fn file(&self, path: &Path) -> Result<Option<Text>, Problem> {
        let read = || match self.options.disk.read(path) {
            Err(_) if !self.options.disk.exists(path) => Ok(None),
            text => text.map(Some),
        };
        self.files.get(path.to_owned(), read)
    }

    fn is_ignored(&self, path: &Path) -> bool {
        let find = || self.ignored.get(path.to_owned(), || self.inheritance.is_ignored(&path.clean(), false));
        self.ignored.known(path).unwrap_or_else(find)
    }

    fn inputs(&self, unit: &Unit) -> Inputs {
        unit.inputs(&self.environment)
    }
}
