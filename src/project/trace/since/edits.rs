//! What a comparison with the baseline finds.

use std::collections::BTreeSet;

use super::lines::EditedLine;
use super::watched::EntryInForce;
use crate::config::terraform::skip::Skip;
use crate::language::address::{Address, ResourceAddress};
use crate::language::syntax::{AttrPath, ItemId};
use crate::project::{FolderId, Member};

#[derive(Default)]
pub struct EditsSince {
    pub values: Vec<EditedValue>,
    /// The roots with a watched resource whose code is not at hand in both versions, or that are past a limit.
    pub not_compared: BTreeSet<FolderId>,
    /// The resources in those that may well have been edited. `None` stands for all of a root.
    pub maybe_edited: BTreeSet<(FolderId, Option<ResourceAddress>)>,
}

/// A watched attribute that has another value, in an instance that both versions have.
#[derive(Debug, Clone)]
pub struct EditedValue {
    /// The root, the unit or the module that the instance belongs to.
    pub root: FolderId,
    pub address: Address,
    /// The file that declares the resource, and its block there.
    pub member: Member,
    pub block: ItemId,
    pub skips: Vec<Skip>,
    pub path: AttrPath,
    /// `None` if it is not ignored yet.
    pub entry: Option<EntryInForce>,
    /// `None` if the edit is in none of the project's files.
    pub line: Option<EditedLine>,
}

impl EditsSince {
    pub(super) fn joined(mut self, other: Self) -> Self {
        self.values.extend(other.values);
        self.not_compared.extend(other.not_compared);
        self.maybe_edited.extend(other.maybe_edited);
        self
    }
}
