//! `--accept ADDRESS` and `--accept ADDRESS:PATH`.

use std::fmt;
use std::str::FromStr;

use super::read::PlannedInstance;
use crate::language::address::{Address, split_outside_keys};
use crate::language::syntax::{AttrPath, PathError};
use crate::language::wildcard::Wildcard;

/// The user's word that the changes to some instances, or to one of their attributes, are to be ignored.
#[derive(Debug, Clone)]
pub struct Accept {
    pub address: Wildcard,
    pub path: Option<AttrPath>,
}

impl Accept {
    pub fn of_attribute(block: &Address, path: &AttrPath) -> Self {
        Self { address: Wildcard::new(&block.to_string()), path: Some(path.clone()) }
    }

    /// Whether the pattern matches the instance's own address, or its block's.
    pub fn names(&self, instance: &PlannedInstance) -> bool {
        self.address.matches(instance.address.as_str()) || self.address.matches(&instance.address.block.to_string())
    }

    /// Whether it is about a change to this attribute of the instance.
    pub fn is_about(&self, instance: &PlannedInstance, changed: &AttrPath) -> bool {
        self.path.as_ref().is_none_or(|path| path.covers(changed) || changed.covers(path)) && self.names(instance)
    }
}

impl FromStr for Accept {
    type Err = PathError;

    fn from_str(text: &str) -> Result<Self, PathError> {
        let address = split_outside_keys(text, ':')[0];
        let path = text[address.len()..].strip_prefix(':').map(str::parse).transpose()?;
        Ok(Self { address: Wildcard::new(address), path })
    }
}

impl fmt::Display for Accept {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.address.as_str())?;
        self.path.iter().try_for_each(|path| write!(out, ":{path}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_ends_at_the_first_colon_outside_brackets() {
        let accept: Accept = r#"module.a["x:]\""].t.n:tags["a:b"]"#.parse().unwrap();
        assert_eq!(accept.address.as_str(), r#"module.a["x:]\""].t.n"#);
        assert_eq!(accept.path.unwrap().to_string(), r#"tags["a:b"]"#);
        assert!("t.n".parse::<Accept>().unwrap().path.is_none());
        assert!("t.n:".parse::<Accept>().is_err());
    }
}
