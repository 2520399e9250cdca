//! The value of a whole block: an object of its arguments, with a list for the nested blocks of each name.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use crate::config::terraform::{ModuleEvaluator, any_pair, pair};
use crate::language::eval::{
    Anchor, Bindings, Derivation, FrameId, ItemKey, Members, TrailNode, Unresolved, Value, ValuePlace, Whole,
    WriteKind, WritePlace,
};
use crate::language::syntax::{Item, Step};
use crate::system::limits;

/// They say how a block is repeated or ordered, and are no attributes.
const META: [&str; 8] = ["count", "for_each", "lifecycle", "depends_on", "provider", "providers", "source", "version"];
/// The key of the element that a prototype is made for. No real value has it.
pub(super) const NEW_KEY: &str = "\0key";

/// What is needed to add or take out a block that `dynamic` makes. Each value is named by the address of its trail.
#[derive(Default)]
pub(super) struct DynamicBlocks {
    /// By the list of blocks.
    pub makers: HashMap<usize, Vec<DynamicBlock>>,
    /// By the block: the collection, and the step to the element that it is made for.
    pub elements: HashMap<usize, (Value, Step)>,
    /// By a block that is written out: its position among those of its name.
    pub positions: HashMap<usize, usize>,
    /// Keeps each address taken.
    kept: Vec<Value>,
}

pub(super) struct DynamicBlock {
    pub collection: Value,
    /// The block for an empty element. The places of its arguments say which key of the element each one reads.
    pub prototype: Value,
}

pub(super) struct BlockReader<'r, 'a> {
    pub evaluator: &'r mut ModuleEvaluator<'a>,
    pub dynamic: &'r mut DynamicBlocks,
    pub frame: FrameId,
    pub is_prototype: bool,
    /// Whether the workspace's name is a guess, under which an argument that fails reads nothing.
    pub is_guess: bool,
    /// The arguments on which Terraform would fail.
    pub failed: &'r mut HashSet<ItemKey>,
    /// How many more blocks `dynamic` may make. Those that nest multiply.
    pub room: &'r mut usize,
}

/// The nested blocks of one name.
#[derive(Default)]
struct NestedBlocks {
    blocks: Vec<Value>,
    makers: Vec<DynamicBlock>,
    is_unknown: bool,
}

pub(super) fn identity(value: &Value) -> usize {
    value.trail().map_or(0, |node| std::ptr::from_ref(node).addr())
}

/// The attribute that an argument, a nested block or a `dynamic` block sets.
pub(super) fn attribute_of(item: Item<'_>) -> Cow<'_, str> {
    item.label(0).filter(|_| item.is_named("dynamic")).unwrap_or_else(|| item.name())
}

pub(super) fn place_of_block(block: Item) -> ValuePlace {
    ValuePlace::of(Anchor::Block(block.identity(), Arc::default()))
}

impl BlockReader<'_, '_> {
    /// `blocks` are a top-level block and those that override it.
    pub fn top_level<'i>(&mut self, blocks: impl Iterator<Item = Item<'i>>, bindings: &Bindings) -> Value {
        self.some_attributes(blocks, bindings, |_| true)
    }

    /// Evaluates only the arguments and nested blocks whose names are wanted.
    pub fn some_attributes<'i>(
        &mut self,
        blocks: impl Iterator<Item = Item<'i>>,
        bindings: &Bindings,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Value {
        let (mut members, mut place) = (Members::new(), None);
        for block in blocks {
            // `source` and `version` are ordinary attributes of a resource.
            let meta = if block.is_named("module") { &META[..] } else { &META[..5] };
            let items = block.children().filter(|item| !meta.iter().any(|name| item.is_named(name)));
            let items = items.filter(|item| is_wanted(&attribute_of(*item)));
            members.extend(self.members(items, &place_of_block(block), bindings));
            place.get_or_insert_with(|| place_of_block(block));
        }
        as_block(members, place)
    }

    pub fn argument(&mut self, argument: Item, bindings: &Bindings) -> Value {
        self.evaluator.renew_budget();
        self.evaluator.take_missed();
        let value = self.evaluator.argument(self.frame, argument, bindings);
        match Value::member(value.and_then(|value| self.evaluator.force(value))) {
            Ok(value) => value,
            Err(_) if self.is_prototype => Value::unset(self.evaluator.take_missed(), None),
            Err(_) => {
                self.failed.insert(argument.identity());
                Value::Unresolved(if self.is_guess {
                    Unresolved::unknown("it fails in this workspace")
                } else {
                    self.evaluator.unknown_by_references(self.frame, argument, bindings)
                })
            }
        }
    }

    fn members<'i>(
        &mut self,
        items: impl Iterator<Item = Item<'i>>,
        place: &ValuePlace,
        bindings: &Bindings,
    ) -> Members {
        let (mut members, mut nested) = (Members::new(), IndexMap::<String, NestedBlocks>::new());
        let mut counts: HashMap<_, usize> = HashMap::default();
        for item in items.filter(|item| !item.is_named("//")) {
            let name = item.name().into_owned();
            if !item.is_block() {
                members.insert(name, self.argument(item, bindings));
                continue;
            }
            let position = *counts.entry(name.clone()).and_modify(|count| *count += 1).or_default();
            let inner = inside(place, &name, position);
            if let Some(label) = item.label(0).filter(|_| name == "dynamic") {
                self.expand(item, &inner, bindings, nested.entry(label.into_owned()).or_default());
            } else {
                let block = self.block(item, &inner, bindings);
                self.dynamic.positions.insert(identity(&block), position);
                nested.entry(name).or_default().blocks.push(block);
            }
        }
        for (name, NestedBlocks { blocks, makers, is_unknown }) in nested {
            let collections = makers.iter().map(|maker| maker.collection.clone());
            let own = place.below(&[Step::Key(name.clone())]);
            let list = if is_unknown {
                let node = TrailNode::new(Derivation::Computed, collections.chain(blocks.iter().cloned()).collect());
                let end = makers.iter().find_map(|maker| maker.collection.trail()?.end.clone());
                let computation = Some(Whole::Operation("dynamic".to_owned(), blocks).into());
                Value::Unresolved(Unresolved::unknown("its blocks are not known")).with_trail(TrailNode {
                    end,
                    computation,
                    ..node
                })
            } else {
                let node = TrailNode::new(Derivation::Block, collections.collect());
                let places = vec![WritePlace::new(own, WriteKind::Existing)];
                Value::tuple(blocks).with_trail(TrailNode { end: Some(place.clone()), places, ..node })
            };
            self.dynamic.makers.insert(identity(&list), makers);
            self.dynamic.kept.push(list.clone());
            members.insert(name, list);
        }
        members
    }

    fn block(&mut self, block: Item, place: &ValuePlace, bindings: &Bindings) -> Value {
        let block = as_block(self.members(block.children(), place, bindings), Some(place.clone()));
        self.dynamic.kept.push(block.clone());
        block
    }

    fn expand(&mut self, dynamic: Item, place: &ValuePlace, bindings: &Bindings, found: &mut NestedBlocks) {
        let (Some(content), Some(for_each)) = (dynamic.blocks("content").next(), dynamic.argument("for_each")) else {
            return;
        };
        let iterator = match dynamic.argument("iterator") {
            Some(name) => name.document.text.str(name.body()).trim_matches('"').to_owned(),
            None => dynamic.label(0).unwrap_or_default().into_owned(),
        };
        let (place, collection) = (inside(place, "content", 0), self.argument(for_each, bindings));
        let with = |key, value| [&bindings[..], &[(iterator.clone(), pair(key, value))]].concat();
        match collection.pairs() {
            Ok(pairs) if pairs.len() < *self.room => {
                *self.room -= pairs.len();
                for (index, (key, value)) in (0..).zip(pairs) {
                    let is_map = matches!(collection, Value::Object(_));
                    let step = if is_map { Step::Key(key.text().unwrap_or_default()) } else { Step::Index(index) };
                    let block = self.block(content, &place, &with(key, value));
                    self.dynamic.elements.insert(identity(&block), (collection.clone(), step));
                    found.blocks.push(block);
                }
            }
            _ if self.is_prototype => {}
            pairs => {
                let too_many = || Unresolved::unknown(format!("it has more than {} blocks", limits::TRACED_INSTANCES));
                let (key, value) = any_pair(&collection, &pairs.err().unwrap_or_else(too_many));
                found.is_unknown = true;
                found.blocks.push(self.block(content, &place, &with(key, value)));
            }
        }
        let mut prototype = Value::Null;
        if !self.is_prototype {
            let element = Value::record(Members::new()).placed_at(&ValuePlace::of(Anchor::NewElement));
            self.is_prototype = true;
            prototype = self.block(content, &place, &with(NEW_KEY.into(), element));
            self.is_prototype = false;
        }
        found.makers.push(DynamicBlock { collection, prototype });
    }
}

fn as_block(members: Members, place: Option<ValuePlace>) -> Value {
    let places = place.iter().map(|place| WritePlace::new(place.clone(), WriteKind::Existing)).collect();
    Value::record(members).with_trail(TrailNode { end: place, places, ..TrailNode::new(Derivation::Block, Vec::new()) })
}

fn inside(outer: &ValuePlace, name: &str, position: usize) -> ValuePlace {
    let Anchor::Block(top, nested) = &outer.anchor else { return outer.clone() };
    ValuePlace::of(Anchor::Block(*top, nested.iter().cloned().chain([(name.to_owned(), position)]).collect()))
}
