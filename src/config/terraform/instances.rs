//! The instances of a resource or of a module call, as `count`, `for_each` and `enabled` make them.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::FixedState;

use super::frames::{Caller, ModuleEvaluator, ModuleFrame, ValueKey};
use super::outline::{Blocks, FileLine, SymbolKind};
use super::truth::Truth;
use crate::language::eval::{Bindings, CollectionKind, Eval, FrameId, Unknown, Unresolved, Value, unknown};
use crate::language::syntax::Item;
use crate::system::limits;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Repetition {
    Once,
    Count,
    ForEach,
}

/// The instances of one block. `for_each = toset(["a", "b"])` gives two, each with its own `each`.
#[derive(Debug, Clone)]
pub struct Instances {
    pub repetition: Repetition,
    /// If they cannot be told apart, one without a key stands for all.
    pub list: Vec<BlockInstance>,
    /// Whether there is one at all.
    pub exist: Truth,
    /// Why they cannot be told apart.
    pub open: Option<Unresolved>,
}

#[derive(Debug, Clone, Default)]
pub struct BlockInstance {
    pub key: Option<String>,
    /// `each` or `count`.
    pub bindings: Bindings,
}

impl BlockInstance {
    pub fn counted(index: Value) -> Self {
        Self {
            key: index.text().ok(),
            bindings: vec![("count".to_owned(), Value::record([("index".to_owned(), index)].into()))],
        }
    }

    pub fn keyed((key, value): (Value, Value)) -> Self {
        Self { key: key.text().ok(), bindings: vec![("each".to_owned(), pair(key, value))] }
    }
}

/// `each`, or the iterator of a `dynamic` block.
pub fn pair(key: Value, value: Value) -> Value {
    Value::record([("key".to_owned(), key), ("value".to_owned(), value)].into())
}

/// A key and an element of a collection whose keys are not known.
pub fn any_pair(collection: &Value, unresolved: &Unresolved) -> (Value, Value) {
    let key = Unknown { reason: unresolved.to_string().into(), branch: unresolved.branch(), ..Unknown::default() };
    let element = Unknown {
        reason: unresolved.to_string().into(),
        may_be_null: collection.may_be_null(),
        ..collection.mentions()
    };
    (Value::Unresolved(key.into()), Value::Unresolved(element.into()).into_any_part_of(collection))
}

impl Instances {
    fn known(repetition: Repetition, list: Vec<BlockInstance>) -> Self {
        Self { repetition, exist: (!list.is_empty()).into(), list, open: None }
    }

    fn counted(count: Eval<usize>, most: usize) -> Self {
        let exist = count.as_ref().ok().map(|count| *count > 0).into();
        match count.and_then(|count| within_limit(count, most).map(|()| count)) {
            Ok(count) => {
                Self::known(Repetition::Count, (0..count).map(|index| BlockInstance::counted(index.into())).collect())
            }
            Err(unresolved) => {
                let (index, _) = any_pair(&Value::Null, &unresolved);
                Self {
                    repetition: Repetition::Count,
                    list: vec![BlockInstance::counted(index)],
                    exist,
                    open: Some(unresolved),
                }
            }
        }
    }

    fn keyed(collection: &Value, most: usize) -> Self {
        let is_sequence =
            matches!(collection, Value::List(list) if list.form != CollectionKind::Set && !list.items.is_empty());
        let pairs = if is_sequence { unknown("its for_each is neither a map nor a set") } else { collection.pairs() };
        let exist = pairs.as_ref().ok().map(|pairs| !pairs.is_empty()).into();
        let keyed = pairs.and_then(|pairs| {
            within_limit(pairs.len(), most)?;
            pairs.iter().try_for_each(|(key, _)| key.text().map(drop)).map(|()| pairs)
        });
        match keyed {
            Ok(pairs) => Self::known(Repetition::ForEach, pairs.into_iter().map(BlockInstance::keyed).collect()),
            Err(unresolved) => Self {
                repetition: Repetition::ForEach,
                list: vec![BlockInstance::keyed(any_pair(collection, &unresolved))],
                exist,
                open: Some(unresolved),
            },
        }
    }

    /// The value of a reference to the block.
    pub(super) fn value(&self, mut of_instance: impl FnMut(&BlockInstance) -> Eval) -> Eval {
        let values = self.list.iter().map(|instance| Value::member(of_instance(instance))).collect::<Eval<Vec<_>>>()?;
        Ok(match self.repetition {
            Repetition::Once => values.into_iter().next().unwrap_or(Value::Null),
            Repetition::Count => Value::tuple(values),
            Repetition::ForEach => {
                Value::record(self.list.iter().filter_map(|instance| instance.key.clone()).zip(values).collect())
            }
        })
    }
}

pub(super) fn within_limit(count: usize, most: usize) -> Eval<()> {
    if count > most { unknown(format!("it has more than {most} instances")) } else { Ok(()) }
}

impl ModuleEvaluator<'_> {
    /// The value of an argument that sees no bindings. It is the same each time, whatever had to be chosen for it.
    pub fn remembered(&mut self, frame: FrameId, argument: Item) -> Value {
        let evaluate = |evaluator: &mut Self| {
            evaluator.argument(frame, argument, &Vec::new()).and_then(|value| evaluator.force(value))
        };
        self.remember(frame, ValueKey::Argument(argument.identity()), evaluate).unwrap_or_else(Value::Unresolved)
    }

    pub fn instances(&mut self, frame: FrameId, blocks: &Blocks) -> Arc<Instances> {
        let Some(block) = blocks.items().next().map(Item::identity) else {
            return Arc::new(self.find_instances(frame, blocks));
        };
        let (instances, reads) = self.resolver.frames[frame.0].instances.get(&block).cloned().unwrap_or_else(|| {
            let (instances, reads) = self.recorded(|evaluator| evaluator.find_instances(frame, blocks));
            let remembered = (Arc::new(instances), Arc::new(reads));
            self.resolver.frames[frame.0].instances.insert(block, remembered.clone());
            remembered
        });
        self.resolver.reads.include(&reads);
        instances
    }

    fn find_instances(&mut self, frame: FrameId, blocks: &Blocks) -> Instances {
        let most = if self.is_tracing() { limits::TRACED_INSTANCES } else { limits::INSTANCES };
        let mut value = |(file, argument)| {
            let value = self.remembered(frame, argument);
            self.resolver.note(|| FileLine::of(file, argument));
            value
        };
        // OpenTofu passes over `enabled` in an override file.
        let enabled = blocks
            .0
            .iter()
            .filter(|(file, _)| !file.name.is_override())
            .find_map(|(file, block)| Some((*file, block.blocks("lifecycle").next()?.argument("enabled")?)));
        match (enabled, blocks.argument("count"), blocks.argument("for_each")) {
            (Some(enabled), ..) => match value(enabled).boolean() {
                Ok(is_enabled) => Instances::known(Repetition::Once, vec![BlockInstance::default(); is_enabled.into()]),
                Err(unresolved) => Instances {
                    exist: Truth::Undecided,
                    open: Some(unresolved),
                    ..Instances::known(Repetition::Once, vec![BlockInstance::default()])
                },
            },
            (_, Some(count), _) => Instances::counted(value(count).index(), most),
            (_, _, Some(for_each)) => Instances::keyed(&value(for_each), most),
            (None, None, None) => Instances::known(Repetition::Once, vec![BlockInstance::default()]),
        }
    }

    /// `None` if there is no such call.
    pub fn instances_of_call(&mut self, frame: FrameId, call: &str) -> Option<Arc<Instances>> {
        let outline = self.resolver.outline(frame);
        Some(self.instances(frame, &outline.get(SymbolKind::Call, call)?))
    }

    /// The frame of one instance of a call. `None` if the module's code is not at hand.
    pub fn enter(&mut self, frame: FrameId, call: &str, instance: &BlockInstance) -> Eval<Option<FrameId>> {
        let key = (call.to_owned(), instance.key.clone());
        if let Some(&child) = self.resolver.frames[frame.0].children.get(&key) {
            return Ok(Some(child));
        }
        let Some((module, outline)) =
            self.resolver.project.and_then(|project| project.callee(self.resolver.module(frame), call))
        else {
            return Ok(None);
        };
        let most = if self.is_tracing() { limits::TRACED_INSTANCES } else { limits::MODULE_INSTANCES };
        if self.resolver.frames.len() - self.resolver.earlier_frames == most {
            return Err(Unknown::past_a_limit(format!("it leads through more than {most} module instances")).into());
        }
        let child = FrameId(self.resolver.frames.len());
        let caller =
            Caller { frame, call: call.to_owned(), key: instance.key.clone(), bindings: instance.bindings.clone() };
        let label = FixedState::default().hash_one((self.resolver.frames[frame.0].label, &key));
        self.resolver.frames.push(ModuleFrame { label, ..ModuleFrame::new(module, outline, Some(caller)) });
        self.resolver.frames[frame.0].children.insert(key, child);
        Ok(Some(child))
    }
}
