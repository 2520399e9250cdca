//! The value that the configuration gives an attribute of one instance in a plan.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;

use super::uses::Uses;
use crate::config::terraform::{
    BlockInstance, Choices, InInstance, Instances, Lookup, Matched, ModuleEvaluator, ModuleResolver, RootVariables,
    SymbolKind, Truth,
};
use crate::language::address::InstanceAddress;
use crate::language::eval::{FrameId, Members, Value};
use crate::language::syntax::AttrPath;
use crate::project::FolderId;
use crate::system::paths::slashed;

impl Uses<'_> {
    /// `variable` gives the values of the root's variables. Null if nothing is written at the path, and `None` if
    /// the value cannot be told.
    pub fn value_in_instance(
        &self,
        root: FolderId,
        variable: &dyn Fn(&str) -> Option<Value>,
        address: &InstanceAddress,
        path: &AttrPath,
    ) -> Option<Value> {
        let outline = self.outline(root)?;
        let mut converter = self.evaluator(root, Arc::clone(&outline));
        let converted = |name: &String| {
            let value = variable(name).map(|value| converter.variable_from(FrameId::FIRST, name, Some(value)))?;
            Some((name.clone(), value.unwrap_or_else(Value::Unresolved)))
        };
        let given: Members = outline.names(SymbolKind::Variable).filter_map(converted).collect();
        let mut evaluator = ModuleEvaluator::new(ModuleResolver::in_use(
            self,
            root.0,
            outline,
            RootVariables::Values(Arc::new(given)),
            Choices::default(),
        ));

        let (mut frame, mut modules) = (FrameId::FIRST, vec![root]);
        for (call, key) in address.block.module.names().iter().zip(&address.call_keys) {
            let instance = with_key(&*evaluator.instances_of_call(frame, call)?, key)?;
            frame = evaluator.enter(frame, call, &instance).ok()??;
            modules.push(FolderId(evaluator.resolver.module(frame)));
        }
        let outline = evaluator.resolver.outline(frame);
        let blocks = outline.get(SymbolKind::Resource, address.block.resource.as_str())?;
        let instance = with_key(&evaluator.instances(frame, &blocks), &address.key)?;

        let inside = InInstance { evaluator: RefCell::new(&mut evaluator), frame, instance: &instance };
        let mut found = inside.find(blocks.items(), path);
        found.retain(|each| each.exists != Truth::False);
        let value = match &found[..] {
            [] => Value::Null,
            [only] if only.exists == Truth::True && !matches!(only.what, Matched::Block(_)) => inside.value(only),
            _ => return None,
        };
        // Here `path.module` is absolute, so that files can be read. Terraform's is relative to where it runs.
        let directories = modules.into_iter().filter_map(|id| self.directory_of(id));
        if directories.chain(self.graph.roots.iter().map(PathBuf::as_path)).any(|each| has_text(&value, &slashed(each)))
        {
            return None;
        }
        Some(value)
    }
}

fn has_text(value: &Value, part: &str) -> bool {
    match value {
        Value::String(text) => text.contains(part),
        Value::List(list) => list.items.iter().any(|each| has_text(each, part)),
        Value::Object(object) => object.items.values().any(|each| has_text(each, part)),
        _ => false,
    }
}

/// Instances that cannot be told apart have one that stands for all.
fn with_key(instances: &Instances, key: &Option<String>) -> Option<BlockInstance> {
    instances.list.iter().find(|instance| instances.open.is_some() || instance.key == *key).cloned()
}
