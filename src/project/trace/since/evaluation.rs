//! One root in one version of the code, of which only what is asked for is evaluated.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::config::terraform::{BlockInstance, Blocks, ModuleEvaluator, Outline, SymbolKind};
use crate::language::address::keyed_names;
use crate::language::eval::{FrameId, ItemKey, Value};
use crate::language::syntax::Item;
use crate::project::trace::blocks::{BlockReader, DynamicBlocks};
use crate::project::trace::variables::RootCase;
use crate::project::trace::version::RootView;
use crate::system::limits;

/// A call or a resource on the way to an instance, such as `module.app["blue"]` or `aws_instance.web[0]`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct AddressStep {
    /// `module.app`, `data.aws_ami.ubuntu` or `aws_instance.web`.
    pub block: String,
    /// `None` if there is one instance, or if they cannot be told apart.
    pub key: Option<String>,
}

pub(super) struct RootEvaluation<'a> {
    pub view: &'a RootView<'a>,
    pub evaluator: ModuleEvaluator<'a>,
    /// The arguments on which Terraform would fail.
    pub failed: HashSet<ItemKey>,
    instances: HashMap<(FrameId, String), HashMap<Option<String>, BlockInstance>>,
}

/// An instance of a resource, a data source or a call, in the instance of its module.
pub(super) struct BlockInModule {
    pub frame: FrameId,
    pub step: AddressStep,
    instance: BlockInstance,
}

/// The code on the way to an instance is not at hand.
pub(super) enum NoCodeAtHand {
    Root,
    /// With the number of calls that lead to this one.
    Call {
        depth: usize,
        call: BlockInModule,
    },
}

impl AddressStep {
    pub fn all_in(address: &str) -> Vec<Self> {
        let names: Vec<_> = keyed_names(address.trim()).collect();
        let step = |[(kind, _), (name, key)]: &[(&str, Option<String>); 2]| Self {
            block: format!("{kind}.{name}"),
            key: key.clone(),
        };
        names.as_chunks().0.iter().map(step).collect()
    }

    pub fn call(&self) -> Option<&str> {
        self.block.strip_prefix("module.")
    }
}

impl<'a> RootEvaluation<'a> {
    /// `None` if the root module cannot be read.
    pub fn new(view: &'a RootView<'a>, case: &RootCase) -> Option<Self> {
        if view.version.uses.graph.lacks_code(case.tree.root) {
            return None;
        }
        Some(Self { view, evaluator: case.evaluator(view)?, failed: HashSet::default(), instances: HashMap::default() })
    }

    pub fn outline(&self, frame: FrameId) -> Arc<Outline> {
        self.evaluator.resolver.outline(frame)
    }

    /// There are none if Terraform would fail on their `count` or `for_each`, as in a workspace that does not exist.
    pub fn all_instances(&mut self, frame: FrameId, block: &str) -> Vec<BlockInModule> {
        let outline = self.outline(frame);
        let Some(blocks) = blocks_named(&outline, block) else { return Vec::new() };
        self.evaluator.renew_budget();
        let instances = self.evaluator.instances(frame, &blocks);
        if instances.open.as_ref().is_some_and(|why| why.is_fault()) {
            self.failed.extend(blocks.items().map(Item::identity));
            return Vec::new();
        }
        let named = |instance: &BlockInstance| {
            let step = AddressStep { block: block.to_owned(), key: instance.key.clone() };
            BlockInModule { frame, step, instance: instance.clone() }
        };
        instances.list.iter().map(named).collect()
    }

    pub fn instance(&mut self, frame: FrameId, step: &AddressStep) -> Option<BlockInModule> {
        let block = (frame, step.block.clone());
        if !self.instances.contains_key(&block) {
            let all = self.all_instances(frame, &step.block).into_iter();
            self.instances.insert(block.clone(), all.map(|each| (each.step.key, each.instance)).collect());
        }
        Some(BlockInModule { frame, step: step.clone(), instance: self.instances.get(&block)?.get(&step.key)?.clone() })
    }

    /// Whether a reference to the block goes on with a key.
    pub fn is_repeated(&self, frame: FrameId, block: &str) -> bool {
        let outline = self.outline(frame);
        blocks_named(&outline, block)
            .is_some_and(|blocks| ["count", "for_each"].iter().any(|name| blocks.argument(name).is_some()))
    }

    /// `None` if the module's code is not at hand.
    pub fn enter(&mut self, call: &BlockInModule) -> Option<FrameId> {
        self.evaluator.enter(call.frame, call.step.call()?, &call.instance).ok()?
    }

    pub fn find(&mut self, address: &[AddressStep]) -> Result<Option<BlockInModule>, NoCodeAtHand> {
        let Some((last, calls)) = address.split_last() else { return Ok(None) };
        let mut frame = FrameId::FIRST;
        for (depth, step) in calls.iter().enumerate() {
            let Some(call) = self.instance(frame, step) else { return Ok(None) };
            frame = self.enter(&call).ok_or(NoCodeAtHand::Call { depth, call })?;
        }
        // Terraform keeps the object when a resource gains or loses its `count`.
        let key = match last.key.as_deref() {
            None => Some("0".to_owned()),
            Some("0") => None,
            Some(_) => last.key.clone(),
        };
        Ok(self.instance(frame, last).or_else(|| self.instance(frame, &AddressStep { key, ..last.clone() })))
    }

    pub fn address_of(&self, block: &BlockInModule) -> Vec<AddressStep> {
        let calls = self.evaluator.resolver.calls_to(block.frame).into_iter();
        calls
            .map(|(call, key)| AddressStep { block: format!("module.{call}"), key })
            .chain([block.step.clone()])
            .collect()
    }

    /// The block as an object, with all its attributes or with only one.
    pub fn attributes(&mut self, block: &BlockInModule, only: Option<&str>) -> Value {
        let outline = self.outline(block.frame);
        let Some(blocks) = blocks_named(&outline, &block.step.block) else { return Value::Null };
        let mut reader = BlockReader {
            evaluator: &mut self.evaluator,
            dynamic: &mut DynamicBlocks::default(),
            frame: block.frame,
            is_prototype: false,
            is_guess: true,
            failed: &mut self.failed,
            room: &mut { limits::TRACED_INSTANCES },
        };
        reader.some_attributes(blocks.items(), &block.instance.bindings, |name| only.is_none_or(|only| only == name))
    }
}

fn blocks_named<'o>(outline: &'o Outline, block: &str) -> Option<Blocks<'o>> {
    match block.split_once('.')? {
        ("module", name) => outline.get(SymbolKind::Call, name),
        ("data", address) => outline.get(SymbolKind::Data, address),
        _ => outline.get(SymbolKind::Resource, block),
    }
}
