//! The functions and the objects that a value is made from.

use std::collections::BTreeSet;

use super::truth::Truth;
use crate::address::ResourceAddress;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    Function(String),
    Resource(ResourceAddress),
    Data(ResourceAddress),
    Variable(String),
    /// The outputs of this call.
    Module(String),
    /// `each`, `count`, `path` and the like.
    Context,
}

#[derive(Debug, Default)]
pub struct Mentions {
    pub certain: BTreeSet<Mention>,
    /// In a local of which the value may use only some other part.
    pub possible: BTreeSet<Mention>,
    /// The value lies inside another that cannot be seen.
    pub is_opaque: bool,
    /// Some of it is written in the module, but is too large to read.
    pub is_unreadable: bool,
}

impl Mention {
    /// `names` are the fixed steps of a reference, as in `["data", "aws_ami", "base", "id"]`.
    pub(super) fn of_reference(names: &[String]) -> Self {
        match &Vec::from_iter(names.iter().map(String::as_str))[..] {
            ["var", name, ..] => Self::Variable((*name).to_owned()),
            ["module", name, ..] => Self::Module((*name).to_owned()),
            ["data", data_type, name, ..] => Self::Data(ResourceAddress::new(data_type, name)),
            ["each" | "count" | "path" | "terraform" | "self", ..] | [] | [_] => Self::Context,
            [resource_type, name, ..] => Self::Resource(ResourceAddress::new(resource_type, name)),
        }
    }

    pub fn resource(&self) -> Option<&ResourceAddress> {
        match self {
            Self::Resource(address) => Some(address),
            _ => None,
        }
    }
}

impl Mentions {
    pub fn any(&self, wanted: impl Fn(&Mention) -> bool) -> Truth {
        if self.certain.iter().any(&wanted) {
            Truth::True
        } else if self.is_opaque || self.is_unreadable || self.possible.iter().any(&wanted) {
            Truth::Undecided
        } else {
            Truth::False
        }
    }
}
