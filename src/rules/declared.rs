//! Whether any use of a module sets a map's key. An entry for that key would reach all of them.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::subject::{Inquiry, Subject, Trace};
use crate::eval::{FrameId, Value};
use crate::syntax::AttrPath;
use crate::terraform::{Blocks, Found, Lookup, Truth};
use crate::values::World;

impl<'w> Inquiry<'w, '_> {
    /// The answer for each of the keys, in their order.
    pub fn sets_in_some_use(self, keys: &[&AttrPath]) -> Vec<Truth> {
        let answers = self.in_each_use(|subject| {
            let is_set = |found: &Found| found.exists.and(|| (subject.value(found) != Value::Null).into());
            Vec::from_iter(keys.iter().map(|key| Truth::any(subject.lookup(key).iter().map(is_set))))
        });
        let Some(answers) = answers else { return vec![Truth::Undecided; keys.len()] };
        (0..keys.len()).map(|position| Truth::any(answers.iter().map(|truths| truths[position]))).collect()
    }

    /// The keys that the map is known to have.
    pub fn keys_in_some_use(self, map: &AttrPath) -> BTreeSet<String> {
        let found = self.module.lookup(self.resource, map);
        if found.is_empty() {
            return BTreeSet::new();
        }
        let by_callers = self.in_each_use(|subject| subject.keys(&subject.lookup(map))).into_iter().flatten().flatten();
        by_callers.chain(self.module.values.keys(&found)).collect()
    }

    /// `None` if there are too many.
    fn in_each_use<T>(self, question: impl Fn(&Subject) -> T) -> Option<Vec<T>> {
        let Self { module, resource, folder, uses, .. } = self;
        let blocks = &Blocks(resource.parts().map(|part| (part.file, part.block())).collect());
        let ask = |world: &World<'w>| {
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
            question(&subject)
        };
        let answers = uses.explore(folder, module.values.outline(), resource.resource_type(), ask).ok()?;
        Some(answers.into_iter().filter_map(|answer| answer.value).collect())
    }
}
