//! What `--accept` and `--adopt` are given.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::read::PlannedInstance;
use crate::language::address::split_outside_keys;
use crate::language::syntax::{AttrPath, PathError};
use crate::language::wildcard::Wildcard;
use crate::system::paths::relative;

/// `[DIR//]ADDRESS[:PATH]`, which names changes in plans.
#[derive(Debug, Clone)]
pub struct ChangePattern {
    /// The root or unit that it is limited to.
    pub directory: Option<PathBuf>,
    pub address: Wildcard,
    pub path: Option<AttrPath>,
}

impl ChangePattern {
    pub fn of_attribute(address: &impl fmt::Display, path: &AttrPath) -> Self {
        Self { directory: None, address: Wildcard::new(&address.to_string()), path: Some(path.clone()) }
    }

    /// By the instance's own address, or by its block's. `root` is the directory that its plan was made in.
    pub fn names(&self, root: &Path, instance: &PlannedInstance) -> bool {
        self.directory.as_ref().is_none_or(|directory| directory == root)
            && (self.address.matches(instance.address.as_str())
                || self.address.matches(&instance.address.block.to_string()))
    }

    /// Whether it is about a change to this attribute of the instance.
    pub fn is_about(&self, root: &Path, instance: &PlannedInstance, changed: &AttrPath) -> bool {
        self.path.as_ref().is_none_or(|path| path.covers(changed) || changed.covers(path)) && self.names(root, instance)
    }

    /// As it is typed in the directory `base`.
    pub fn spelled(&self, base: &Path) -> String {
        let directory = self.directory.as_ref().map(|directory| relative(directory, base) + "//").unwrap_or_default();
        let path = self.path.as_ref().map(|path| format!(":{path}")).unwrap_or_default();
        format!("{directory}{}{path}", self.address.as_str())
    }
}

impl FromStr for ChangePattern {
    type Err = PathError;

    fn from_str(text: &str) -> Result<Self, PathError> {
        // Only a key can hold slashes in an address or a path, and a key is quoted.
        let (directory, text) = match text.split_once("//") {
            Some((directory, rest)) if !directory.contains('"') => (Some(directory.into()), rest),
            _ => (None, text),
        };
        let address = split_outside_keys(text, ':')[0];
        let path = text[address.len()..].strip_prefix(':').map(str::parse).transpose()?;
        Ok(Self { directory, address: Wildcard::new(address), path })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directory_ends_at_two_slashes_outside_a_key() {
        let parsed = |text: &str| text.parse::<ChangePattern>().unwrap();
        assert_eq!(parsed("live/prod//t.n:size").directory, Some("live/prod".into()));
        assert_eq!(parsed("live/prod//t.n:size").address.as_str(), "t.n");
        assert_eq!(parsed(r#"t.n["https://a"]"#).directory, None);
    }

    #[test]
    fn the_address_ends_at_the_first_colon_outside_brackets() {
        let accept: ChangePattern = r#"module.a["x:]\""].t.n:tags["a:b"]"#.parse().unwrap();
        assert_eq!(accept.address.as_str(), r#"module.a["x:]\""].t.n"#);
        assert_eq!(accept.path.unwrap().to_string(), r#"tags["a:b"]"#);
        assert!("t.n".parse::<ChangePattern>().unwrap().path.is_none());
        assert!("t.n:".parse::<ChangePattern>().is_err());
    }
}
