//! A resource: its block, and the blocks in override files that amend it.

use std::cell::OnceCell;
use std::rc::Rc;

use hcl_edit::expr::Expression;

use super::constraints::Provider;
use super::file::{ConfigFile, Declaration, IgnoreList};
use crate::language::address::ResourceAddress;
use crate::language::edit::{Argument, literal_boolean};
use crate::language::lifecycle::LifecycleFlag;
use crate::language::syntax::{AttrPath, Item};

/// One `resource` block of a resource: the one that declares it, or one in an override file.
#[derive(Debug, Clone, Copy)]
pub struct Part<'a> {
    pub file: &'a ConfigFile,
    /// The file's position among those that the module was made from.
    pub file_index: usize,
    pub declaration: &'a Declaration,
}

/// A flag, as one block sets it.
#[derive(Debug, Clone, Copy)]
pub struct Setting<'a> {
    pub part: Part<'a>,
    pub argument: Item<'a>,
    /// `None` if it is computed.
    pub value: Option<bool>,
}

impl<'a> Part<'a> {
    pub fn block(self) -> Item<'a> {
        self.file.document.item(self.declaration.block)
    }

    pub fn list(self) -> &'a IgnoreList {
        &self.declaration.list
    }

    pub fn setting(self, flag: LifecycleFlag) -> Option<Setting<'a>> {
        let argument = Argument::from(flag).find(self.block())?;
        Some(Setting { part: self, argument, value: literal_boolean(argument) })
    }

    /// The part whose list Terraform uses: `all` sticks, else the last list that is not empty wins.
    pub fn in_force(parts: impl DoubleEndedIterator<Item = Self> + Clone) -> Option<Self> {
        let all = parts.clone().find(|part| part.list().is_all());
        all.or_else(|| parts.into_iter().rfind(|part| !part.list().entries().is_empty()))
    }
}

#[derive(Debug)]
pub struct Resource<'a> {
    /// An override's block if the resource itself is declared in code that is not at hand.
    pub first: Part<'a>,
    /// In the order that Terraform applies them.
    pub overrides: Vec<Part<'a>>,
    /// Every check of a path asks for it.
    pub(super) provider: OnceCell<Rc<Provider>>,
}

impl<'a> Resource<'a> {
    pub fn address(&self) -> &'a ResourceAddress {
        &self.first.declaration.address
    }

    pub fn resource_type(&self) -> &'a str {
        self.address().resource_type()
    }

    pub fn is_declared(&self) -> bool {
        !self.first.file.name.is_override()
    }

    pub fn parts(&self) -> impl DoubleEndedIterator<Item = Part<'a>> + Clone {
        std::iter::once(self.first).chain(self.overrides.iter().copied())
    }

    /// The part that holds the list in force, or that a first list belongs in.
    pub fn list_part(&self) -> Part<'a> {
        Part::in_force(self.parts()).unwrap_or(self.first)
    }

    pub fn ignored(&self) -> &'a IgnoreList {
        self.list_part().list()
    }

    pub fn ignores(&self, path: &AttrPath) -> bool {
        self.list_part().declaration.covers(path)
    }

    /// The one in force. The last part to set a flag wins, whether true or false.
    pub fn setting(&self, flag: LifecycleFlag) -> Option<Setting<'a>> {
        self.parts().rev().find_map(|part| part.setting(flag))
    }

    pub fn is_set_to(&self, flag: LifecycleFlag, value: bool) -> bool {
        self.setting(flag).is_some_and(|setting| setting.value == Some(value))
    }

    /// The argument as the last part to set it has it.
    pub fn argument(&self, name: &str) -> Option<Item<'a>> {
        self.parts().rev().find_map(|part| part.block().argument(name))
    }

    pub fn may_have_no_instance(&self) -> bool {
        let has_enabled =
            |part: Part| part.block().blocks("lifecycle").any(|block| block.argument("enabled").is_some());
        self.argument("count").is_some() || self.argument("for_each").is_some() || self.parts().any(has_enabled)
    }

    /// Most blocks with a `count` are only turned on or off by it.
    pub fn may_have_several_instances(&self) -> bool {
        let may_count_on = |count: Item| !count.expression().is_ok_and(|count| is_at_most_one(&count));
        self.argument("for_each").is_some() || self.argument("count").is_some_and(may_count_on)
    }

    pub fn skips(&self, id: &str) -> bool {
        self.parts().any(|part| part.declaration.skips.iter().any(|skip| skip.names(id)))
    }
}

fn is_at_most_one(count: &Expression) -> bool {
    match count {
        Expression::Number(number) => number.as_u64().is_some_and(|number| number <= 1),
        Expression::Parenthesis(group) => is_at_most_one(group.inner()),
        Expression::Conditional(choice) => is_at_most_one(&choice.true_expr) && is_at_most_one(&choice.false_expr),
        _ => false,
    }
}
