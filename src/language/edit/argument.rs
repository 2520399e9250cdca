//! Names what an edit is to: an argument of a block, or of a block nested in it.

use std::borrow::Cow;

use crate::language::lifecycle::LifecycleFlag;
use crate::language::syntax::Item;

/// An argument, as seen from the block that is edited. Neither it nor the blocks around it need exist yet.
///
/// ```hcl
/// resource "aws_instance" "web" {
///   ami = "ami-1"      # no blocks, and the name `ami`
///   root_block_device {
///     volume_size = 25 # the first `root_block_device`, and the name `volume_size`
///   }
/// }
/// ```
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Argument {
    /// The nested blocks that lead to it, outermost first.
    pub blocks: Cow<'static, [NestedBlock]>,

    pub name: Cow<'static, str>,
}

/// One of the nested blocks of a name. An index past the last means a new block.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NestedBlock {
    pub name: Cow<'static, str>,
    /// Counted from 0.
    pub index: usize,
}

const LIFECYCLE: &[NestedBlock] = &[NestedBlock { name: Cow::Borrowed("lifecycle"), index: 0 }];
const IGNORE_TAGS: &[NestedBlock] = &[NestedBlock { name: Cow::Borrowed("ignore_tags"), index: 0 }];

impl NestedBlock {
    pub fn new(name: impl Into<Cow<'static, str>>, index: usize) -> Self {
        Self { name: name.into(), index }
    }
}

impl Argument {
    pub const IGNORE_CHANGES: Self = Self::lifecycle("ignore_changes");
    pub const TAG_KEYS: Self = Self::new(Cow::Borrowed(IGNORE_TAGS), Cow::Borrowed("keys"));
    pub const TAG_KEY_PREFIXES: Self = Self::new(Cow::Borrowed(IGNORE_TAGS), Cow::Borrowed("key_prefixes"));

    const fn new(blocks: Cow<'static, [NestedBlock]>, name: Cow<'static, str>) -> Self {
        Self { blocks, name }
    }

    pub const fn lifecycle(name: &'static str) -> Self {
        Self::new(Cow::Borrowed(LIFECYCLE), Cow::Borrowed(name))
    }

    /// The whole argument, if the top-level block `outer` has it.
    pub fn find<'a>(&self, outer: Item<'a>) -> Option<Item<'a>> {
        if let Some(block) = self.settings_block() {
            // Terraform refuses a second such block, but its arguments still count for what is ignored.
            return outer.blocks(block).find_map(|block| block.argument(&self.name));
        }
        let block = self.blocks.iter().try_fold(outer, |outer, block| outer.blocks(&block.name).nth(block.index));
        block?.argument(&self.name)
    }

    /// The name of its block, if it is an argument of `lifecycle` or `ignore_tags`. Those are the settings: they
    /// may have a comment of ours, and their block is taken out with the last of them.
    pub fn settings_block(&self) -> Option<&str> {
        [LIFECYCLE, IGNORE_TAGS].contains(&&*self.blocks).then(|| &*self.blocks[0].name)
    }
}

impl From<LifecycleFlag> for Argument {
    fn from(flag: LifecycleFlag) -> Self {
        Self::lifecycle(flag.name())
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
