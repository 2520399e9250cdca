//! One root in one version of the code, of which only what is asked for is evaluated.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::config::terraform::{
    BlockInstance, Blocks, Choices, ModuleEvaluator, ModuleResolver, Outline, RootVariables, SymbolKind,
};
use crate::language::address::keyed_names;
use crate::language::eval::{FrameId, ItemKey, Value};
use crate::language::syntax::Item;
use crate::project::trace::blocks::{BlockReader, DynamicBlocks};
use crate::project::trace::variables::{RootCase, VariableReader};
use crate::project::trace::version::RootView;
use crate::system::limits;

/// A call or a resource on the way to an instance, such as `module.app["blue"]` or `aws_instance.web[0]`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct AddressStep {
    /// `module.app`, or `aws_instance.web`.
    pub block: String,
    /// `None` if there is one instance, or if they cannot be told apart.
    pub key: Option<String>,
}

pub(super) struct RootEvaluation<'a> {
    pub evaluator: ModuleEvaluator<'a>,
    /// The arguments on which Terraform would fail.
    pub failed: HashSet<ItemKey>,
    instances: HashMap<(FrameId, ItemKey), HashMap<Option<String>, BlockInstance>>,
}

/// An instance of a resource, in the instance of its module.
pub(super) struct ResourceInstance {
    pub frame: FrameId,
    pub address: String,
    pub instance: BlockInstance,
}

/// The code on the way to an instance is not at hand.
pub(super) struct NoCodeAtHand;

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
        let given = RootVariables::Values(Arc::new(VariableReader::new(view)?.values(case)));
        let resolver = ModuleResolver::in_use(view, RootView::ROOT, view.outline()?, given, Choices::default());
        Some(Self {
            evaluator: ModuleEvaluator::tracing(resolver),
            failed: HashSet::default(),
            instances: HashMap::default(),
        })
    }

    pub fn outline(&self, frame: FrameId) -> Arc<Outline> {
        self.evaluator.resolver.outline(frame)
    }

    /// There are none if Terraform would fail on their `count` or `for_each`, as it does in a workspace that does not exist.
    pub fn instances(&mut self, frame: FrameId, blocks: &Blocks) -> Vec<BlockInstance> {
        self.evaluator.renew_budget();
        let instances = self.evaluator.instances(frame, blocks);
        if instances.open.as_ref().is_some_and(|why| why.is_fault()) {
            self.failed.extend(blocks.items().map(Item::identity));
            return Vec::new();
        }
        instances.list.clone()
    }

    pub fn instance(&mut self, frame: FrameId, blocks: &Blocks, key: &Option<String>) -> Option<BlockInstance> {
        let block = (frame, blocks.items().next()?.identity());
        if !self.instances.contains_key(&block) {
            let by_key = self.instances(frame, blocks).into_iter().map(|each| (each.key.clone(), each)).collect();
            self.instances.insert(block, by_key);
        }
        self.instances.get(&block)?.get(key).cloned()
    }

    pub fn find(&mut self, address: &[AddressStep]) -> Result<Option<ResourceInstance>, NoCodeAtHand> {
        let Some((last, calls)) = address.split_last() else { return Ok(None) };
        let mut frame = FrameId::FIRST;
        for step in calls {
            let (outline, call) = (self.outline(frame), step.call().unwrap_or_default());
            let instance =
                outline.get(SymbolKind::Call, call).and_then(|blocks| self.instance(frame, &blocks, &step.key));
            let Some(instance) = instance else { return Ok(None) };
            frame = self.evaluator.enter(frame, call, &instance).ok().flatten().ok_or(NoCodeAtHand)?;
        }
        let outline = self.outline(frame);
        let Some(blocks) = outline.get(SymbolKind::Resource, &last.block) else { return Ok(None) };
        // Terraform keeps the object when a resource gains or loses its `count`.
        let implied = match last.key.as_deref() {
            None => Some("0".to_owned()),
            Some("0") => None,
            Some(_) => last.key.clone(),
        };
        let instance = self.instance(frame, &blocks, &last.key).or_else(|| self.instance(frame, &blocks, &implied));
        Ok(instance.map(|instance| ResourceInstance { frame, address: last.block.clone(), instance }))
    }

    /// The block as an object, with only the attributes that are wanted.
    pub fn attributes(
        &mut self,
        frame: FrameId,
        (blocks, instance): (&Blocks, &BlockInstance),
        is_wanted: impl Fn(&str) -> bool,
    ) -> Value {
        let mut reader = BlockReader {
            evaluator: &mut self.evaluator,
            dynamic: &mut DynamicBlocks::default(),
            frame,
            is_prototype: false,
            is_guess: true,
            failed: &mut self.failed,
            room: &mut { limits::TRACED_INSTANCES },
        };
        reader.some_attributes(blocks.items(), &instance.bindings, is_wanted)
    }
}
