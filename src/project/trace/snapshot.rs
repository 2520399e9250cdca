//! Everything in one root that an edit could change, evaluated with trails.

use std::fmt::Write;
use std::sync::Arc;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};

use super::blocks::{BlockReader, DynamicBlocks};
use super::request::ReaderKind;
use super::variables::{RootCase, loaded_files};
use super::version::{CodeVersion, RootReads, RootView};
use crate::config::terraform::{BlockInstance, Blocks, ModuleEvaluator, Repetition, SymbolKind, any_pair};
use crate::language::address::{InstanceAddress, keyed_names};
use crate::language::eval::{Bindings, Derivation, FrameId, ItemKey, Members, TrailNode, Unknown, Value};
use crate::language::syntax::{Item, expression};
use crate::system::limits;

/// These blocks are reached through what uses them, or change nothing in a plan.
const NO_READERS: [&str; 9] = ["resource", "module", "variable", "locals", "output", "moved", "removed", "check", "//"];

#[derive(Default)]
pub(super) struct Snapshot {
    /// An instance is under its [`lookup_key`].
    pub readers: IndexMap<String, ValueReader>,
    repeats: HashMap<String, usize>,
    /// The instances of each resource and call, by their keys. Those of a call are its outputs.
    blocks: HashMap<(FrameId, Arc<str>), IndexMap<String, Value>>,
    pub outputs: HashMap<FrameId, Value>,
    pub dynamic: DynamicBlocks,
    pub reads: RootReads,
}

/// Something whose value shows in a plan.
pub(super) struct ValueReader {
    /// `None` for a condition, which may change as long as it holds.
    pub kind: Option<ReaderKind>,
    pub name: String,
    pub item: Option<ItemKey>,
    pub value: Value,
}

struct SnapshotBuilder<'a> {
    view: &'a RootView<'a>,
    evaluator: ModuleEvaluator<'a>,
    snapshot: Snapshot,
    /// The keys that the plan has for each block, by its lookup key.
    planned_keys: HashMap<String, IndexSet<String>>,
    /// How many more instances and blocks may be evaluated.
    room: usize,
    /// Whether the workspace's name is a guess.
    is_guess: bool,
}

/// The address of a module instance or of a block in one, as it is shown and as it is looked up.
#[derive(Default, Clone)]
struct InstanceName {
    shown: String,
    key: String,
}

/// An address, in which an index and a key are spelled alike.
pub(super) fn lookup_key(address: &str) -> String {
    keyed_names(address)
        .fold(InstanceName::default(), |name, (part, key)| name.child(part).keyed(key.as_deref(), false))
        .key
}

impl InstanceName {
    fn child(&self, name: &str) -> Self {
        let joined = |outer: &str| if outer.is_empty() { name.to_owned() } else { format!("{outer}.{name}") };
        Self { shown: joined(&self.shown), key: joined(&self.key) }
    }

    fn keyed(mut self, key: Option<&str>, is_index: bool) -> Self {
        if let Some(key) = key {
            let _ = write!(self.key, "[{key:?}]");
            let _ = write!(self.shown, "[{}]", if is_index { key.to_owned() } else { expression::quote(key) });
        }
        self
    }
}

impl Snapshot {
    pub fn of(version: &CodeVersion, case: &RootCase) -> Self {
        let view = RootView::new(version, &case.tree, case.workspace.name());
        let mut snapshot = match case.evaluator(&view) {
            Some(evaluator) => {
                let mut builder = SnapshotBuilder {
                    view: &view,
                    evaluator,
                    snapshot: Self::default(),
                    planned_keys: planned_keys(case.plan.map_or(&[], |plan| &plan.addresses)),
                    room: limits::TRACED_INSTANCES,
                    is_guess: case.workspace.is_guess(),
                };
                builder.module(FrameId::FIRST, &InstanceName::default(), 0);
                builder.snapshot
            }
            None => Self::default(),
        };
        let graph = version.uses.graph;
        let lacks_code = view.outline().is_none() || graph.lacks_code(case.tree.root);
        if lacks_code {
            for file in loaded_files(version, case.tree.root).iter().chain(&case.passed) {
                view.note(file);
                let values = Value::record(version.variable_file(file).as_deref().cloned().unwrap_or_default());
                snapshot.add(Some(ReaderKind::Call), "variables".to_owned(), None, values);
            }
        }
        if let Some(unit) = version.unit(case.tree.root) {
            unit.files.documents.iter().map(|(path, _)| path).chain(&unit.files.data).for_each(|file| view.note(file));
            view.reads.borrow_mut().unknown.extend_from_slice(&unit.files.unknown);
            for (name, item, value) in &unit.settings {
                snapshot.add(Some(ReaderKind::Setting), name.clone(), Some(*item), value.clone());
            }
            if lacks_code {
                snapshot.add(Some(ReaderKind::Call), "inputs".to_owned(), None, unit.inputs.clone());
            }
        }
        snapshot.reads = RootReads { failed: std::mem::take(&mut snapshot.reads.failed), ..view.reads.take() };
        snapshot
    }

    fn add(&mut self, kind: Option<ReaderKind>, name: String, item: Option<ItemKey>, value: Value) {
        self.add_under(format!("{kind:?} {name}"), ValueReader { kind, name, item, value });
    }

    /// Several may have one key, such as the configurations of a provider. They are told apart by their order.
    fn add_under(&mut self, key: String, reader: ValueReader) {
        let earlier = *self.repeats.entry(key.clone()).and_modify(|count| *count += 1).or_default();
        self.readers.insert(if earlier == 0 { key } else { format!("{key} {earlier}") }, reader);
    }

    /// The instances that a reference may lead to, and the steps from there.
    pub fn referred<'s, 'n>(&'s self, node: &'n TrailNode) -> Option<(Vec<&'s Value>, &'n [String])> {
        let Derivation::Reference { frame, block, steps } = &node.derivation else { return None };
        let instances = self.blocks.get(&(*frame, Arc::clone(block)))?;
        let (key, steps) = steps.split_first().map_or((None, &[][..]), |(key, steps)| (Some(key), steps));
        Some((
            key.and_then(|key| instances.get(key)).map_or_else(|| instances.values().collect(), |one| vec![one]),
            steps,
        ))
    }

    /// For a reference to an argument that the code sets, the value of that argument.
    pub fn resolved<'s>(&'s self, value: &'s Value) -> &'s Value {
        let referred = |value: &&'s Value| {
            let (instances, steps) = self.referred(value.trail()?)?;
            let [instance] = instances[..] else { return None };
            steps.iter().try_fold(instance, |value, step| part(value, step))
        };
        std::iter::successors(Some(value), referred).take(limits::CALL_DEPTH).last().unwrap_or(value)
    }
}

/// The member or the element that a step of a reference names.
pub(super) fn part<'v>(value: &'v Value, step: &str) -> Option<&'v Value> {
    match value {
        Value::Object(object) => object.items.get(step),
        Value::List(list) => list.items.get(step.parse::<usize>().ok()?),
        _ => None,
    }
}

fn planned_keys(addresses: &[&InstanceAddress]) -> HashMap<String, IndexSet<String>> {
    let mut keys: HashMap<_, IndexSet<_>> = HashMap::default();
    for address in addresses {
        let mut name = InstanceName::default();
        for (part, key) in keyed_names(address.as_str()) {
            name = name.child(part);
            if let Some(key) = &key {
                keys.entry(name.key.clone()).or_default().insert(key.clone());
            }
            name = name.keyed(key.as_deref(), false);
        }
    }
    keys
}

impl<'a> SnapshotBuilder<'a> {
    fn reader(&mut self, frame: FrameId) -> BlockReader<'_, 'a> {
        let (evaluator, dynamic) = (&mut self.evaluator, &mut self.snapshot.dynamic);
        let (is_guess, failed) = (self.is_guess, &mut self.snapshot.reads.failed);
        BlockReader { evaluator, dynamic, frame, is_prototype: false, is_guess, failed, room: &mut self.room }
    }

    /// Returns the module's outputs.
    fn module(&mut self, frame: FrameId, name: &InstanceName, depth: usize) -> Value {
        let outline = self.evaluator.resolver.outline(frame);
        let all =
            |kind| outline.names(kind).filter_map(|each| Some((each, outline.get(kind, each)?))).collect::<Vec<_>>();
        for file in &outline.files {
            self.view.note(&file.path);
            for block in file.document.items().filter(|item| !NO_READERS.iter().any(|name| item.is_named(name))) {
                self.other_block(frame, name, Blocks(vec![(&**file, block)]), block);
            }
        }
        for (variable, blocks) in all(SymbolKind::Variable) {
            let validations = blocks.items().flat_map(|block| block.blocks("validation"));
            self.conditions(frame, &name.child(&format!("var.{variable}")), validations, &Vec::new());
        }
        for (address, blocks) in all(SymbolKind::Resource) {
            let instances = self.resource(frame, &name.child(address), &blocks, ReaderKind::Resource);
            self.snapshot.blocks.insert((frame, address.as_str().into()), instances);
        }
        for (call, blocks) in all(SymbolKind::Call) {
            self.call(frame, name, call, &blocks, depth);
        }
        let mut outputs = Members::new();
        for (output, blocks) in all(SymbolKind::Output) {
            let Some((_, argument)) = blocks.argument("value") else { continue };
            let value = self.reader(frame).argument(argument, &Vec::new());
            if frame == FrameId::FIRST {
                self.snapshot.add(
                    Some(ReaderKind::Output),
                    format!("output.{output}"),
                    Some(argument.identity()),
                    value.clone(),
                );
            }
            outputs.insert(output.clone(), value);
        }
        self.snapshot.outputs.entry(frame).or_insert(Value::record(outputs)).clone()
    }

    fn other_block(&mut self, frame: FrameId, module: &InstanceName, blocks: Blocks, block: Item) {
        let labels = (0..block.label_count()).filter_map(|index| block.label(index));
        let name = module.child(&[block.name()].into_iter().chain(labels).collect::<Vec<_>>().join("."));
        let kind = match &*block.name() {
            "data" | "ephemeral" => ReaderKind::Resource,
            "provider" => ReaderKind::Provider,
            _ => ReaderKind::Setting,
        };
        self.resource(frame, &name, &blocks, kind);
    }

    fn resource(
        &mut self,
        frame: FrameId,
        name: &InstanceName,
        blocks: &Blocks,
        kind: ReaderKind,
    ) -> IndexMap<String, Value> {
        let (mut values, item) = (IndexMap::new(), blocks.items().next().map(Item::identity));
        for (name, instance) in self.instances(frame, name, blocks) {
            let mut value = self.reader(frame).top_level(blocks.items(), &instance.bindings);
            // The address that an `import` block names is no reference.
            if let Value::Object(object) = &mut value
                && blocks.items().any(|block| block.is_named("import"))
            {
                Arc::make_mut(object).items.remove("to");
            }
            let lifecycles = blocks.items().flat_map(|block| block.blocks("lifecycle"));
            self.conditions(
                frame,
                &name,
                lifecycles.flat_map(|block| block.blocks("precondition")),
                &instance.bindings,
            );
            self.snapshot
                .add_under(name.key, ValueReader { kind: Some(kind), name: name.shown, item, value: value.clone() });
            values.insert(instance.key.unwrap_or_default(), value);
        }
        values
    }

    fn call(&mut self, frame: FrameId, module: &InstanceName, call: &str, blocks: &Blocks, depth: usize) {
        let (block, mut instances) = (format!("module.{call}"), IndexMap::new());
        let item = blocks.items().next().map(Item::identity);
        for (name, instance) in self.instances(frame, &module.child(&block), blocks) {
            match self.evaluator.enter(frame, call, &instance) {
                Ok(Some(child)) if depth < limits::CALL_DEPTH => {
                    instances.insert(instance.key.unwrap_or_default(), self.module(child, &name, depth + 1));
                }
                Ok(None) => {
                    let arguments = self.reader(frame).top_level(blocks.items(), &instance.bindings);
                    self.snapshot.add(Some(ReaderKind::Call), name.shown, item, arguments);
                }
                _ => self.past_a_limit(&name, item),
            }
        }
        self.snapshot.blocks.insert((frame, block.into()), instances);
    }

    /// What decides which instances there are is a reader too.
    fn instances(
        &mut self,
        frame: FrameId,
        name: &InstanceName,
        blocks: &Blocks,
    ) -> Vec<(InstanceName, BlockInstance)> {
        let enabled =
            blocks.items().flat_map(|block| block.blocks("lifecycle")).find_map(|block| block.argument("enabled"));
        let repeating = ["count", "for_each"].map(|name| blocks.argument(name).map(|(_, argument)| argument));
        for argument in repeating.into_iter().chain([enabled]).flatten() {
            let value = keys_only(self.reader(frame).argument(argument, &Vec::new()));
            self.snapshot.add(Some(ReaderKind::Count), name.shown.clone(), Some(argument.identity()), value);
        }
        self.evaluator.renew_budget();
        let instances = self.evaluator.instances(frame, blocks);
        let is_index = instances.repetition == Repetition::Count;
        let list = match (&instances.open, self.planned_keys.get(&name.key)) {
            (Some(_), Some(keys)) if is_index => {
                keys.iter().filter_map(|key| Some(BlockInstance::counted(key.parse::<usize>().ok()?.into()))).collect()
            }
            (Some(open), Some(keys)) => {
                let (_, value) = any_pair(&Value::Null, open);
                keys.iter().map(|key| BlockInstance::keyed((key.as_str().into(), value.clone()))).collect()
            }
            _ => instances.list.clone(),
        };
        if list.len() >= self.room {
            self.past_a_limit(name, blocks.items().next().map(Item::identity));
            return Vec::new();
        }
        self.room -= list.len();
        list.into_iter().map(|instance| (name.clone().keyed(instance.key.as_deref(), is_index), instance)).collect()
    }

    fn conditions<'i>(
        &mut self,
        frame: FrameId,
        name: &InstanceName,
        blocks: impl Iterator<Item = Item<'i>>,
        bindings: &Bindings,
    ) {
        for condition in blocks.filter_map(|block| block.argument("condition")) {
            let value = self.reader(frame).argument(condition, bindings);
            self.snapshot.add(None, name.shown.clone(), Some(condition.identity()), value);
        }
    }

    fn past_a_limit(&mut self, name: &InstanceName, item: Option<ItemKey>) {
        let unknown = Unknown::past_a_limit("it has too many instances".to_owned());
        self.snapshot.add(Some(ReaderKind::Unreadable), name.shown.clone(), item, Value::Unresolved(unknown.into()));
    }
}

/// The values of a `for_each` are read by the instances.
fn keys_only(mut collection: Value) -> Value {
    if let Value::Object(object) = &mut collection {
        Arc::make_mut(object).items.values_mut().for_each(|member| *member = Value::Null);
    }
    collection
}
