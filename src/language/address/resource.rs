//! `TYPE.NAME`.

use std::fmt;
use std::sync::Arc;

/// A resource within its module. Cheap to clone.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ResourceAddress {
    text: Arc<str>,
    type_length: usize,
}

impl ResourceAddress {
    pub fn new(resource_type: &str, name: &str) -> Self {
        Self { text: [resource_type, ".", name].concat().into(), type_length: resource_type.len() }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn resource_type(&self) -> &str {
        &self.text[..self.type_length]
    }

    pub fn name(&self) -> &str {
        &self.text[self.type_length + 1..]
    }
}

impl fmt::Display for ResourceAddress {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}
