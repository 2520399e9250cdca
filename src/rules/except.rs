//! A rule's `except`: resources that it leaves alone, each as `"DIRECTORY:ADDRESS"`.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use path_clean::PathClean;

use crate::language::address::{Address, ResourceAddress, ResourcePattern};
use crate::language::fields::Mistake;

/// By directory.
#[derive(Debug, Default)]
pub struct Exceptions(HashMap<PathBuf, (HashSet<ResourceAddress>, Vec<ResourcePattern>)>);

impl Exceptions {
    pub(super) const EXAMPLE: &str = "[\"live/prod:aws_instance.bastion\"]";

    /// The directory is from `base`.
    pub(super) fn read(written: &str, base: &Path) -> Result<(PathBuf, ResourcePattern), Mistake> {
        let lacks_directory = || {
            Mistake::new(
                format!("`{written}` names no directory"),
                format!("Write it as \".:{written}\" for this file's own directory."),
            )
        };
        let (directory, address) = written.rsplit_once(':').ok_or_else(lacks_directory)?;
        Ok((base.join(directory).clean(), address.parse().map_err(Mistake::from_error)?))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, directory: &Path, Address { module, resource }: &Address) -> bool {
        self.0.get(directory).is_some_and(|(exact, others)| {
            exact.contains(resource)
                || others.iter().any(|pattern| pattern.matches(resource, std::slice::from_ref(module)))
        })
    }
}

impl FromIterator<(PathBuf, ResourcePattern)> for Exceptions {
    fn from_iter<I: IntoIterator<Item = (PathBuf, ResourcePattern)>>(all: I) -> Self {
        let mut exceptions = Self::default();
        for (directory, pattern) in all {
            let (exact, others) = exceptions.0.entry(directory).or_default();
            match pattern.exact_address() {
                Some(address) => {
                    exact.insert(address);
                }
                None => others.push(pattern),
            }
        }
        exceptions
    }
}
