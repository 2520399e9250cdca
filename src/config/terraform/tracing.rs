//! The trails of the values that Terraform's own names give: variables, and references to resources and calls.

use std::fmt::Display;
use std::sync::Arc;

use super::frames::ModuleEvaluator;
use super::outline::SymbolKind;
use super::variables::takes_null;
use crate::language::eval::{
    Anchor, Derivation, FrameId, TrailNode, Unknown, Unresolved, Value, ValuePlace, Whole, WriteKind, WritePlace,
};
use crate::language::syntax::{Item, Step};

impl ModuleEvaluator<'_> {
    /// What a variable is if it is passed this value, or none. `places` are where one could be passed.
    pub fn traced_variable(
        &mut self,
        frame: FrameId,
        name: &str,
        passed: Option<Value>,
        places: &[WritePlace],
    ) -> Value {
        let outline = self.resolver.outline(frame);
        let variable = outline.get(SymbolKind::Variable, name);
        let argument = |name| variable.as_ref().and_then(|variable| variable.argument(name)).map(|(_, item)| item);
        let passed = match (passed, argument("default")) {
            (None, Some(default)) => Some(self.remembered(frame, default).replaceable_at(places)),
            (Some(null), Some(default)) if null == Value::Null && !variable.as_ref().is_some_and(takes_null) => {
                Some(self.remembered(frame, default).replaceable_at(null.places()))
            }
            (passed, _) => passed,
        };
        let end = passed.as_ref().and_then(|value| value.trail()?.end.clone());
        let computation = passed.clone().map(|passed| Whole::Value(passed).into());
        let node =
            TrailNode { end, computation, ..TrailNode::new(Derivation::Computed, passed.iter().cloned().collect()) };
        let value = self.variable_from(frame, name, passed).unwrap_or_else(Value::Unresolved).completed(node);
        if argument("sensitive").is_some_and(|flag| flag.body_bytes() != b"false") {
            return value.amended(&|node, _| node.is_sensitive = true);
        }
        value
    }

    /// Gives a reference to a block its trail. Without a `key`, the next step of the reference is the instance's.
    pub(super) fn referring(
        &self,
        mut unknown: Unknown,
        frame: FrameId,
        block: &impl Display,
        key: Option<&str>,
    ) -> Unresolved {
        if self.is_tracing() {
            let (block, steps) = (block.to_string().into(), key.map(str::to_owned).into_iter().collect());
            unknown.trail = TrailNode::new(Derivation::Reference { frame, block, steps }, Vec::new()).into();
        }
        unknown.into()
    }
}

/// The place of an argument that a top-level block does not have yet.
pub fn new_argument(block: Item, name: &str) -> WritePlace {
    let place = ValuePlace::of(Anchor::Block(block.identity(), Arc::default()));
    WritePlace::new(place.below(&[Step::Key(name.to_owned())]), WriteKind::New)
}
