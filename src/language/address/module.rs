//! `module.a.module.b`.

use std::fmt;

/// The names of the calls that lead from a root module to another. The root's own path is empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModulePath(Vec<String>);

impl ModulePath {
    pub const ROOT: Self = Self(Vec::new());

    pub fn names(&self) -> &[String] {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn child(&self, name: &str) -> Self {
        self.0.iter().map(String::as_str).chain([name]).collect()
    }

    pub fn join(&self, below: &[String]) -> Self {
        Self([&self.0, below].concat())
    }

    /// The path of the module that `length` calls lead to.
    pub fn prefix(&self, length: usize) -> Self {
        Self(self.0.iter().take(length).cloned().collect())
    }

    /// Whether this is `outer`, or a module that `outer` leads to.
    pub fn is_within(&self, outer: &Self) -> bool {
        self.0.starts_with(&outer.0)
    }
}

impl<'a> FromIterator<&'a str> for ModulePath {
    fn from_iter<I: IntoIterator<Item = &'a str>>(names: I) -> Self {
        Self(names.into_iter().map(str::to_owned).collect())
    }
}

impl fmt::Display for ModulePath {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (position, name) in self.0.iter().enumerate() {
            write!(out, "{}module.{name}", if position == 0 { "" } else { "." })?;
        }
        Ok(())
    }
}
