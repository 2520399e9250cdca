//! Whether any use of a module sets a map's key. An entry for that key would reach all of them.

use std::cell::OnceCell;

use super::subject::{Inquiry, Subject, Trace};
use crate::eval::{FrameId, Value};
use crate::syntax::AttrPath;
use crate::terraform::{Blocks, Found, Lookup, Truth};
use crate::values::World;

impl<'w> Inquiry<'w, '_> {
    /// The answer for each of the keys, in their order.
    pub fn sets_in_some_use(self, keys: &[&AttrPath]) -> Vec<Truth> {
        let Self { module, resource, folder, uses, .. } = self;
        let blocks = &Blocks(resource.parts().map(|part| (part.file, part.block())).collect());
        let ask = |world: &World<'w>| -> Vec<Truth> {
            let subject = Subject {
                inquiry: self,
                trace: &Trace::default(),
                world,
                frame: FrameId::FIRST,
                address: resource.address(),
                blocks,
                is_at_home: true,
                instance: OnceCell::new(),
            };
            let is_set = |found: &Found| found.exists.and(|| (subject.value(found) != Value::Null).into());
            keys.iter().map(|key| Truth::any(subject.lookup(key).iter().map(is_set))).collect()
        };
        let Ok(answers) = uses.explore(folder, module.values.outline(), resource.resource_type(), ask) else {
            return vec![Truth::Undecided; keys.len()];
        };
        let mut strongest = vec![Truth::False; keys.len()];
        for truths in answers.into_iter().filter_map(|answer| answer.value) {
            strongest.iter_mut().zip(truths).for_each(|(strongest, truth)| *strongest = truth.max(*strongest));
        }
        strongest
    }
}
