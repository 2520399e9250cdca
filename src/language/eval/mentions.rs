//! What an unknown value is made from.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use super::unresolved::FrameId;
use crate::language::address::ResourceAddress;

/// Something that an unknown value is made from.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mention {
    Function(String),
    /// `instance` is the key or the index, if the block's instances are known.
    Resource {
        frame: FrameId,
        address: ResourceAddress,
        instance: Option<String>,
    },
    Data(ResourceAddress),
    Variable(String),
    /// The outputs of this call.
    Module(String),
    /// A file that does not parse. Only a value with a trail names it.
    BrokenFile(Arc<Path>),
    /// `terraform.workspace`, a caller's resource and the like.
    Context,
}

/// A set of mentions. Most operations hand it on as it is, so it is shared until it is changed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Mentions(Option<Arc<BTreeSet<Mention>>>);

impl Mentions {
    pub fn insert(&mut self, mention: &Mention) {
        if !self.contains(mention) {
            Arc::make_mut(self.0.get_or_insert_default()).insert(mention.clone());
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        if self.is_empty() {
            self.clone_from(other);
        } else if self != other {
            other.iter().for_each(|mention| self.insert(mention));
        }
    }
}

impl Deref for Mentions {
    type Target = BTreeSet<Mention>;

    fn deref(&self) -> &Self::Target {
        static NONE: BTreeSet<Mention> = BTreeSet::new();
        self.0.as_deref().unwrap_or(&NONE)
    }
}

impl From<Mention> for Mentions {
    fn from(mention: Mention) -> Self {
        Self(Some(Arc::new([mention].into())))
    }
}

impl FromIterator<Mention> for Mentions {
    fn from_iter<I: IntoIterator<Item = Mention>>(mentions: I) -> Self {
        let all: BTreeSet<_> = mentions.into_iter().collect();
        Self((!all.is_empty()).then(|| Arc::new(all)))
    }
}

impl IntoIterator for Mentions {
    type Item = Mention;
    type IntoIter = <BTreeSet<Mention> as IntoIterator>::IntoIter;

    fn into_iter(self) -> Self::IntoIter {
        self.0.map(Arc::unwrap_or_clone).unwrap_or_default().into_iter()
    }
}
