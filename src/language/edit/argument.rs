//! Names what an edit is to: an argument, something inside its value, or a nested block.

use std::borrow::Cow;
use std::cmp::Ordering;

use crate::language::lifecycle::LifecycleFlag;
use crate::language::syntax::{Item, ItemId, Step};
use crate::system::text::Span;

/// An argument, as seen from the block that is edited. Neither it nor the blocks around it need exist yet.
///
/// ```hcl
/// resource "aws_instance" "web" {
///   ami = "ami-1"      # Argument::named("ami")
///   root_block_device {
///     volume_size = 25 # Argument::nested([NestedBlock::new("root_block_device", 0)], "volume_size")
///   }
/// }
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Argument {
    /// The nested blocks that lead to it, outermost first.
    pub blocks: Cow<'static, [NestedBlock]>,
    /// Empty if the innermost block itself is meant, or the whole of a data file.
    pub name: Cow<'static, str>,
    /// The part of its expression that is meant, counted from the expression's start. In native syntax only.
    pub part: Option<Span>,
    /// The keys and indices that lead further into that value. They need not exist yet.
    pub keys: Vec<Step>,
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
        Self { blocks, name, part: None, keys: Vec::new() }
    }

    pub const fn lifecycle(name: &'static str) -> Self {
        Self::new(Cow::Borrowed(LIFECYCLE), Cow::Borrowed(name))
    }

    /// An argument that lies directly in the block, or at the top of the file.
    pub fn named(name: impl Into<Cow<'static, str>>) -> Self {
        Self::nested([], name)
    }

    pub fn nested(blocks: impl IntoIterator<Item = NestedBlock>, name: impl Into<Cow<'static, str>>) -> Self {
        Self::new(blocks.into_iter().collect(), name.into())
    }

    /// The innermost of these blocks itself. Setting it to an object makes it, and sets those arguments in it.
    pub fn block(blocks: impl IntoIterator<Item = NestedBlock>) -> Self {
        Self::nested(blocks, "")
    }

    /// The whole value of a data file.
    pub fn data() -> Self {
        Self::named("")
    }

    /// The top-level block that holds an existing argument, or [`ItemId::FILE`], and the argument's name in it.
    pub fn of(argument: Item) -> (ItemId, Self) {
        let (mut top, mut blocks) = (ItemId::FILE, Vec::new());
        let mut parent = argument.document.item(ItemId::FILE);
        while let Some(block) = parent.children().take_while(|child| child.id() <= argument.id()).last()
            && block.id() != argument.id()
        {
            if top == ItemId::FILE {
                top = block.id();
            } else {
                let name = block.name().into_owned();
                let index = parent.blocks(&name).take_while(|each| each.id() != block.id()).count();
                blocks.push(NestedBlock::new(name, index));
            }
            parent = block;
        }
        (top, Self::nested(blocks, argument.name().into_owned()))
    }

    /// `part` is the span that `hcl-edit` gives a part of [`Item::expression`].
    pub fn part(self, part: Option<Span>) -> Self {
        Self { part, ..self }
    }

    pub fn below(mut self, keys: impl IntoIterator<Item = Step>) -> Self {
        self.keys.extend(keys);
        self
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

    /// The name of its block, if it is a whole argument of `lifecycle` or `ignore_tags`. Those are the settings: they
    /// may have a comment of ours, and their block is taken out with the last of them.
    pub fn settings_block(&self) -> Option<&str> {
        let is_whole = !self.name.is_empty() && self.part.is_none() && self.keys.is_empty();
        (is_whole && [LIFECYCLE, IGNORE_TAGS].contains(&&*self.blocks)).then(|| &*self.blocks[0].name)
    }
}

impl Ord for Argument {
    fn cmp(&self, other: &Self) -> Ordering {
        let part = |argument: &Self| argument.part.as_ref().map(|part| (part.start, part.end));
        (&self.blocks, &self.name, part(self), &self.keys).cmp(&(&other.blocks, &other.name, part(other), &other.keys))
    }
}

impl PartialOrd for Argument {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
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
