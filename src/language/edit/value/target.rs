//! Finds the node that an [`Argument`] names, and gathers the edits to a file in one tree.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde_json::Value;

use super::node::{MERGE_KEY, MemberKey, NodeKind, Refusable, ValueNode};
use crate::language::edit::argument::{Argument, NestedBlock};
use crate::language::edit::change::ArgumentEdit;
use crate::language::edit::error::Unwritable;
use crate::language::syntax::{Item, ItemId, Step};
use crate::system::text::{Span, Spanned};

/// The place of an edit: a node, and the keys below it that are not in the file yet.
#[derive(Clone)]
pub struct Target<'a> {
    node: &'a ValueNode,
    /// Where the node is in the file. For a node of embedded JSON, this is the whole string.
    pub span: Span,
    is_embedded: bool,
    /// The position of each node on the way from the root. Embedded JSON is position 0 of its string.
    path: Vec<usize>,
    missing: Vec<MemberKey>,
    /// Whether it is a block, and not a value.
    is_block: bool,
}

/// What is to happen to a node.
#[derive(Debug, Clone, PartialEq)]
pub enum NodeEdit {
    Set(Value),
    Remove,
    Members(MemberEdits),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct MemberEdits {
    /// The edits to its children, by position.
    pub existing: BTreeMap<usize, NodeEdit>,
    new: IndexMap<MemberKey, NodeEdit>,
}

impl<'a> Target<'a> {
    pub fn find(root: &'a ValueNode, block: Item, argument: &Argument) -> Refusable<Self> {
        let (span, path, missing) = (root.span.clone(), Vec::new(), Vec::new());
        let mut target = Self { node: root, span, is_embedded: false, path, missing, is_block: false };
        target.enter(root)?;
        if block.id() != ItemId::FILE {
            target.descend_to(&block.body())?;
        }
        for block in argument.blocks.iter() {
            // In JSON, the blocks of one name are one member: an object, or an array of objects.
            if root.kind != NodeKind::Body {
                target.follow(MemberKey::Name(block.name.to_string()))?;
            }
            target.follow(MemberKey::Block(block.clone()))?;
        }
        if !argument.name.is_empty() {
            target.follow(MemberKey::Name(argument.name.to_string()))?;
        }
        target.is_block = argument.name.is_empty() && !argument.blocks.is_empty();
        if let Some(part) = &argument.part {
            let start = target.span.start;
            target.descend_to(&(start.saturating_add(part.start)..start.saturating_add(part.end)))?;
        }
        for step in &argument.keys {
            target.follow(match step {
                Step::Attr(name) | Step::Key(name) => MemberKey::Name(name.clone()),
                Step::Index(index) => MemberKey::Index(usize::try_from(*index).unwrap_or(usize::MAX)),
            })?;
            target.is_block = false;
        }
        Ok(target)
    }

    fn refuse<T>(&self, cause: Unwritable) -> Refusable<T> {
        Err(Spanned::new(self.span.clone(), cause))
    }

    /// Terraform takes a key `<<` for a merge even in quotes, so YAML cannot hold such a key.
    fn would_write_merge_key(&self, value: &Value) -> bool {
        fn has_key(value: &Value) -> bool {
            match value {
                Value::Object(members) => members.contains_key(MERGE_KEY) || members.values().any(has_key),
                Value::Array(elements) => elements.iter().any(has_key),
                _ => false,
            }
        }
        has_key(value) || self.missing.contains(&MemberKey::Name(MERGE_KEY.to_owned()))
    }

    fn enter(&mut self, node: &'a ValueNode) -> Refusable<()> {
        self.node = node;
        if !self.is_embedded {
            self.span = node.span.clone();
        }
        node.refusal.map_or(Ok(()), |cause| self.refuse(cause))
    }

    fn enter_child(&mut self, position: usize) -> Refusable<()> {
        self.path.push(position);
        self.enter(&self.node.children[position])
    }

    fn descend_to(&mut self, span: &Span) -> Refusable<()> {
        while self.node.span != *span || !self.missing.is_empty() {
            let position = self.node.children.partition_point(|child| child.span.end < span.end);
            let child = self.node.children.get(position).filter(|_| self.missing.is_empty());
            if child.is_none_or(|child| span.start < child.span.start) {
                return self.refuse(Unwritable::NoSuchPlace);
            }
            self.enter_child(position)?;
        }
        Ok(())
    }

    fn follow(&mut self, key: MemberKey) -> Refusable<()> {
        if !self.missing.is_empty() {
            // The key that is missing may come from the merged map, which a new map here would hide.
            if self.node.has_merge_key() {
                return self.refuse(Unwritable::Shared);
            }
            self.missing.push(key);
            return Ok(());
        }
        while matches!(self.node.kind, NodeKind::Wrapper(_)) {
            self.enter_child(0)?;
        }
        if let Some(json) = self.node.embedded_json() {
            self.path.push(0);
            self.is_embedded = true;
            self.enter(&json.root)?;
        }
        let node = self.node;
        let position = match (&node.kind, &key) {
            (NodeKind::Body, MemberKey::Name(_) | MemberKey::Block(_)) | (NodeKind::Map, MemberKey::Name(_)) => {
                node.position(&key).or_else(|error| self.refuse(error.value))?
            }
            (NodeKind::Map, MemberKey::Block(NestedBlock { index: 0, .. })) => return Ok(()),
            (NodeKind::Map, MemberKey::Block(_)) | (NodeKind::Scalar(Value::Null), _) => None,
            (NodeKind::List, MemberKey::Index(index) | MemberKey::Block(NestedBlock { index, .. })) => {
                (*index < node.children.len()).then_some(*index)
            }
            (NodeKind::Computed(_), _) => return self.refuse(Unwritable::Computed),
            (NodeKind::Alias(_), _) => return self.refuse(Unwritable::Shared),
            _ => return self.refuse(Unwritable::NoSuchPlace),
        };
        match position {
            Some(position) => self.enter_child(position),
            None if node.kind == NodeKind::Body && node.position(&other_kind(&key)) != Ok(None) => {
                self.refuse(Unwritable::NoSuchPlace)
            }
            None => {
                self.missing.push(key);
                Ok(())
            }
        }
    }
}

/// The block of an argument's name, or the argument of a block's name. A body cannot have both.
fn other_kind(key: &MemberKey) -> MemberKey {
    match key {
        MemberKey::Name(name) => MemberKey::Block(NestedBlock::new(name.clone(), 0)),
        MemberKey::Block(block) => MemberKey::Name(block.name.to_string()),
        MemberKey::Index(_) => key.clone(),
    }
}

impl Default for NodeEdit {
    fn default() -> Self {
        Self::Members(MemberEdits::default())
    }
}

impl NodeEdit {
    /// Adds an edit to those of the root.
    pub fn add(&mut self, target: &Target, edit: &ArgumentEdit) -> Refusable<()> {
        match edit {
            ArgumentEdit::Set(value, _) if target.node.notation.is_yaml() && target.would_write_merge_key(value) => {
                target.refuse(Unwritable::Layout)
            }
            ArgumentEdit::Set(Value::Object(arguments), _) if target.is_block => {
                self.at(target)?;
                for (name, value) in arguments {
                    let mut argument = target.clone();
                    argument.follow(MemberKey::Name(name.clone()))?;
                    self.put(&argument, Self::Set(value.clone()))?;
                }
                Ok(())
            }
            ArgumentEdit::Set(value, _) if !target.is_block => self.put(target, Self::Set(value.clone())),
            ArgumentEdit::Unset if target.missing.is_empty() => self.put(target, Self::Remove),
            ArgumentEdit::Unset if target.node.has_merge_key() => target.refuse(Unwritable::Shared),
            ArgumentEdit::Unset => Ok(()),
            ArgumentEdit::Set(..) | ArgumentEdit::List(_) => target.refuse(Unwritable::NoSuchPlace),
        }
    }

    fn put(&mut self, target: &Target, edit: Self) -> Refusable<()> {
        let own = self.at(target)?;
        if *own != edit && *own != Self::default() {
            return target.refuse(Unwritable::Overlap);
        }
        *own = edit;
        Ok(())
    }

    fn at(&mut self, target: &Target) -> Refusable<&mut Self> {
        let mut edit = self;
        for &position in &target.path {
            let Self::Members(members) = edit else { return target.refuse(Unwritable::Overlap) };
            edit = members.existing.entry(position).or_default();
        }
        for key in &target.missing {
            let Self::Members(members) = edit else { return target.refuse(Unwritable::Overlap) };
            edit = members.new.entry(key.clone()).or_default();
        }
        Ok(edit)
    }

    /// The value that it makes where there is none yet. `None` if it would be both a list and a map.
    pub fn new_value(&self) -> Option<Value> {
        let members = match self {
            Self::Set(value) => return Some(value.clone()),
            Self::Remove => return None,
            Self::Members(members) => members.new_members(),
        };
        match members[..] {
            [(MemberKey::Block(_), only)] => only.new_value(),
            [] | [(MemberKey::Name(_), _), ..] => {
                let member = |(key, edit): (&MemberKey, &Self)| match key {
                    MemberKey::Name(name) => Some((name.clone(), edit.new_value()?)),
                    _ => None,
                };
                members.into_iter().map(member).collect()
            }
            _ => members.into_iter().map(|(_, edit)| edit.new_value()).collect(),
        }
    }
}

impl MemberEdits {
    /// In the order in which they are written: names as they were asked for, and then the others by their index.
    pub fn new_members(&self) -> Vec<(&MemberKey, &NodeEdit)> {
        let mut members: Vec<_> = self.new.iter().collect();
        members.sort_by_key(|&(key, _)| match key {
            MemberKey::Name(_) => None,
            MemberKey::Index(index) => Some(("", *index)),
            MemberKey::Block(block) => Some((&*block.name, block.index)),
        });
        members
    }
}
