//! Finds what a block writes at an attribute path, through nested blocks and into values.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::frames::{ModuleEvaluator, ModuleResolver};
use super::instances::{Instances, any_pair, pair, within_limit};
use super::outline::{Blocks, Outline};
use super::reads::Reads;
use super::requirement::UNKNOWN_TEXT;
use super::truth::Truth;
use crate::language::eval::{Bindings, CollectionKind, FrameId, Piece, Unknown, Unresolved, Value, spellings};
use crate::language::syntax::{AttrPath, Item, Step};
use crate::system::limits;

/// One thing that a block writes at a path. `ingress.port` matches once in each `ingress { port = 443 }`.
#[derive(Debug, Clone)]
pub struct PathMatch<'a> {
    /// Undecided in a `dynamic` block that may yield nothing.
    pub exists: Truth,
    pub what: Matched<'a>,
    /// The iterators of the `dynamic` blocks that it is in.
    bindings: Option<Rc<Bindings>>,
}

#[derive(Debug, Clone)]
pub enum Matched<'a> {
    Block(Item<'a>),
    Argument(Item<'a>),
    /// A part of an argument's value.
    Value(Value),
    /// The path leads into a value that is not known.
    Opaque(Unresolved),
}

/// Finds and evaluates what a block writes. An implementation says which values the block's names have.
pub trait Lookup {
    /// What has no value is [`Value::Unresolved`].
    fn evaluate(&self, argument: Item, bindings: &Bindings) -> Value;

    /// Notes that the answer might be another if more were known of this value.
    fn depend_on(&self, _stop: &Unresolved) {}

    /// Empty if the blocks certainly write nothing there. Without an index, a path reaches every block of its name.
    fn find<'a>(&self, blocks: impl DoubleEndedIterator<Item = Item<'a>>, path: &AttrPath) -> Vec<PathMatch<'a>> {
        // An override's argument or blocks replace all earlier ones of the name.
        let start = |block| PathMatch { exists: Truth::True, what: Matched::Block(block), bindings: None };
        let mut by_block = blocks.rev().map(|block| in_block(self, &start(block), block, path.root()));
        let found = by_block.find(|found| !found.is_empty()).unwrap_or_default();
        path.steps()[1..].iter().fold(found, |found, step| match step {
            Step::Index(index) if found.iter().all(|each| matches!(each.what, Matched::Block(_))) => {
                nth_block(found, *index)
            }
            _ => found.iter().flat_map(|each| step_into(self, each, step)).collect(),
        })
    }

    /// The keys that a map has or is known to be able to have, without those that are null. A `tag { key = … }` block gives one too.
    fn keys(&self, found: &[PathMatch]) -> Vec<String> {
        let mut keys = Vec::new();
        for found in found.iter().filter(|found| found.exists != Truth::False) {
            if let Matched::Block(block) = found.what {
                for key in in_block(self, found, block, "key") {
                    keys.extend(self.value(&key).text().inspect_err(|unresolved| self.depend_on(unresolved)));
                }
                continue;
            }
            let value = self.value(found);
            if let Value::Object(map) = &value {
                keys.extend(map.items.iter().filter(|(_, value)| **value != Value::Null).map(|(key, _)| key.clone()));
            }
            if let Err(unresolved) = value.object() {
                keys.extend(unresolved.keys().into_iter().flat_map(|keys| &keys.possible).cloned());
                if unresolved.all_keys().is_none() {
                    self.depend_on(&unresolved);
                }
            }
        }
        keys
    }

    /// A block's value is an object of all that it holds.
    fn value(&self, found: &PathMatch) -> Value {
        match &found.what {
            Matched::Argument(argument) => self.evaluate(*argument, found.bindings.as_deref().unwrap_or(&Vec::new())),
            Matched::Value(value) => value.clone(),
            Matched::Opaque(unresolved) => Value::Unresolved(unresolved.clone()),
            Matched::Block(block) => {
                let member = |(position, item): (usize, Item)| {
                    let what = if item.is_block() { Matched::Block(item) } else { Matched::Argument(item) };
                    (format!("{}.{position}", item.name()), self.value(&PathMatch { what, ..found.clone() }))
                };
                Value::record(block.children().enumerate().map(member).collect())
            }
        }
    }
}

/// Whether the item is the argument or a block of that name, or a `dynamic` block that makes such blocks.
pub fn sets(item: Item, name: &str) -> bool {
    item.is_named(name) || item.is_named("dynamic") && item.label(0).is_some_and(|label| label == name)
}

fn in_block<'a>(
    values: &(impl Lookup + ?Sized),
    outer: &PathMatch<'a>,
    block: Item<'a>,
    name: &str,
) -> Vec<PathMatch<'a>> {
    let mut found = Vec::new();
    for item in block.children() {
        if item.is_named(name) {
            found.push(PathMatch {
                what: if item.is_block() { Matched::Block(item) } else { Matched::Argument(item) },
                ..outer.clone()
            });
        } else if sets(item, name) {
            found.extend(expand(values, outer, item, name).unwrap_or_default());
        }
    }
    found
}

/// The blocks that a `dynamic` block makes. If it makes none, the one that is returned does not exist.
fn expand<'a>(
    values: &(impl Lookup + ?Sized),
    outer: &PathMatch<'a>,
    dynamic: Item<'a>,
    name: &str,
) -> Option<Vec<PathMatch<'a>>> {
    let (content, inherited) =
        (dynamic.blocks("content").next()?, outer.bindings.as_deref().cloned().unwrap_or_default());
    let iterator =
        dynamic.argument("iterator").map(|each| each.document.text.str(each.body()).trim_matches('"').to_owned());
    let block = |exists: Truth, (key, value)| {
        let own = (iterator.clone().unwrap_or_else(|| name.to_owned()), pair(key, value));
        let bindings = Some(Rc::new(inherited.iter().cloned().chain([own]).collect()));
        PathMatch { exists: outer.exists.min(exists), what: Matched::Block(content), bindings }
    };
    let collection = values.evaluate(dynamic.argument("for_each")?, &inherited);
    // Blocks that nest would multiply, so only the outer ones are told apart.
    let weight = 1 << (2 * inherited.len().min(8));
    Some(
        match collection.pairs().and_then(|pairs| within_limit(pairs.len() * weight, limits::INSTANCES).map(|()| pairs))
        {
            Ok(pairs) if pairs.is_empty() => vec![block(Truth::False, (Value::Null, Value::Null))],
            Ok(pairs) => pairs.into_iter().map(|pair| block(Truth::True, pair)).collect(),
            Err(unresolved) => {
                values.depend_on(&unresolved);
                vec![block(Truth::Undecided, any_pair(&collection, &unresolved))]
            }
        },
    )
}

fn step_into<'a>(values: &(impl Lookup + ?Sized), found: &PathMatch<'a>, step: &Step) -> Vec<PathMatch<'a>> {
    if let Matched::Block(block) = found.what {
        return step.name().map(|name| in_block(values, found, block, name)).unwrap_or_default();
    }
    let opaque = |unresolved: &Unresolved| {
        if matches!(step, Step::Key(key) if unresolved.all_keys().is_some_and(|keys| !keys.contains(key))) {
            return Vec::new();
        }
        values.depend_on(unresolved);
        vec![PathMatch {
            exists: found.exists.min(Truth::Undecided),
            what: Matched::Opaque(unresolved.clone()),
            bindings: None,
        }]
    };
    let part = |value: &Value| PathMatch { exists: found.exists, what: Matched::Value(value.clone()), bindings: None };
    match (values.value(found), step) {
        (Value::Unresolved(unresolved), _) => opaque(&unresolved),
        (Value::List(list), Step::Index(index)) => {
            usize::try_from(*index).ok().and_then(|index| list.items.get(index)).map(part).into_iter().collect()
        }
        (Value::List(list), _) => {
            let objects =
                list.items.iter().filter(|element| matches!(element, Value::Object(_) | Value::Unresolved(_)));
            objects.flat_map(|element| step_into(values, &part(element), step)).collect()
        }
        // In JSON, a single nested block is written as an object.
        (Value::Object(_), Step::Index(0)) => vec![found.clone()],
        (Value::Object(object), Step::Attr(key) | Step::Key(key)) => match (object.items.get(key), &object.form) {
            (Some(member), _) => vec![part(member)],
            (None, CollectionKind::Open(unresolved)) => opaque(unresolved),
            (None, _) => Vec::new(),
        },
        _ => Vec::new(),
    }
}

fn nth_block(mut blocks: Vec<PathMatch<'_>>, index: u64) -> Vec<PathMatch<'_>> {
    blocks.retain(|block| block.exists != Truth::False);
    if blocks.iter().all(|block| block.exists == Truth::True) || (blocks.len(), index) == (1, 0) {
        return blocks.into_iter().nth(usize::try_from(index).unwrap_or(usize::MAX)).into_iter().collect();
    }
    blocks.into_iter().map(|block| PathMatch { exists: Truth::Undecided, ..block }).collect()
}

/// A module's values as far as its own text tells them, whoever calls it.
pub struct OwnValues {
    outline: Arc<Outline>,
    evaluator: RefCell<ModuleEvaluator<'static>>,
}

impl OwnValues {
    pub fn new(outline: Arc<Outline>) -> Self {
        Self { evaluator: RefCell::new(ModuleEvaluator::new(ModuleResolver::alone(Arc::clone(&outline)))), outline }
    }

    pub fn outline(&self) -> &Arc<Outline> {
        &self.outline
    }

    /// A copy in which each call to the function stays unknown, so that it shows in what a value is made from.
    pub fn watching(&self, function: &str) -> Self {
        let values = Self::new(Arc::clone(&self.outline));
        values.evaluator.borrow_mut().watched_function = Some(function.to_owned());
        values
    }

    /// Each way in which a text may turn out, with [`UNKNOWN_TEXT`] for the parts that are not known.
    pub fn spellings(&self, argument: Item) -> Vec<String> {
        let mut evaluator = self.evaluator.borrow_mut();
        evaluator.renew_budget();
        let pieces = argument.expression().map(|written| evaluator.partial_text(FrameId::FIRST, &written));
        spellings(&pieces.unwrap_or_else(|_| vec![Piece::Hole]), UNKNOWN_TEXT)
    }

    pub(super) fn instances(&self, blocks: &Blocks) -> Arc<Instances> {
        let mut evaluator = self.evaluator.borrow_mut();
        evaluator.renew_budget();
        evaluator.instances(FrameId::FIRST, blocks)
    }

    pub fn mentions(&self, found: &PathMatch) -> Unknown {
        self.value(found).mentions()
    }
}

impl Lookup for OwnValues {
    fn evaluate(&self, argument: Item, bindings: &Bindings) -> Value {
        let mut evaluator = self.evaluator.borrow_mut();
        evaluator.renew_budget();
        evaluator.resolver.reads = Reads::default();
        if bindings.is_empty() {
            return evaluator.remembered(FrameId::FIRST, argument);
        }
        evaluator.argument(FrameId::FIRST, argument, bindings).unwrap_or_else(Value::Unresolved)
    }
}
