//! The arguments that tfsteady edits. Each lies in a nested block, which is made and taken away with it.

use crate::language::lifecycle::LifecycleFlag;
use crate::language::syntax::Item;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Argument {
    pub block: &'static str,
    pub name: &'static str,
}

impl Argument {
    pub const IGNORE_CHANGES: Self = Self { block: "lifecycle", name: "ignore_changes" };
    pub const TAG_KEYS: Self = Self { block: "ignore_tags", name: "keys" };
    pub const TAG_KEY_PREFIXES: Self = Self { block: "ignore_tags", name: "key_prefixes" };

    /// `outer` is a `resource` or a `provider` block.
    pub fn find(self, outer: Item<'_>) -> Option<Item<'_>> {
        outer.blocks(self.block).find_map(|block| block.argument(self.name))
    }
}

impl From<LifecycleFlag> for Argument {
    fn from(flag: LifecycleFlag) -> Self {
        Self { block: "lifecycle", name: flag.name() }
    }
}

/// `None` unless the argument's value is written out. Terraform converts a string.
pub fn literal_boolean(argument: Item) -> Option<bool> {
    match argument.body_bytes() {
        b"true" | b"\"true\"" => Some(true),
        b"false" | b"\"false\"" => Some(false),
        _ => None,
    }
}
