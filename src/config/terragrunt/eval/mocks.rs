//! The `mock_outputs` of a unit's dependencies.

use super::state::UnitEvaluator;
use crate::language::eval::{FrameId, Value};

/// A text or a number that stands in for an output of a dependency.
#[derive(Debug)]
pub struct MockOutput {
    pub dependency: String,
    pub text: String,
}

impl UnitEvaluator<'_> {
    pub(super) fn mock_outputs(&mut self) -> Vec<MockOutput> {
        let mut all = Vec::new();
        for layer in self.layers(FrameId::FIRST).unwrap_or_default() {
            for block in self.document(layer).blocks("dependency") {
                if let Ok(Some(outputs)) = self.optional(layer, block, "mock_outputs") {
                    add_scalars(&block.label(0).unwrap_or_default(), &outputs, &mut all);
                }
            }
        }
        all
    }
}

fn add_scalars(dependency: &str, value: &Value, all: &mut Vec<MockOutput>) {
    match value {
        Value::List(list) => list.items.iter().for_each(|each| add_scalars(dependency, each, all)),
        Value::Object(object) => object.items.values().for_each(|each| add_scalars(dependency, each, all)),
        // A real boolean is too often the same as its mock.
        Value::Bool(_) => {}
        _ => {
            let text = value.text().ok().filter(|text| !text.is_empty());
            all.extend(text.map(|text| MockOutput { dependency: dependency.to_owned(), text }));
        }
    }
}
