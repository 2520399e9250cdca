//! The keys of a map in a block that is no resource, such as a provider's `default_tags`.

use std::collections::BTreeSet;

use super::explore::World;
use super::uses::Uses;
use crate::eval::{Bindings, FrameId, Value};
use crate::project::FolderId;
use crate::syntax::{AttrPath, Item};
use crate::terraform::{Lookup, OwnValues};

struct InUse<'w, 'a>(&'w World<'a>);

impl Lookup for InUse<'_, '_> {
    fn evaluate(&self, argument: Item, bindings: &Bindings) -> Value {
        let mut evaluator = self.0.borrow_mut();
        evaluator
            .argument(FrameId::FIRST, argument, bindings)
            .and_then(|value| evaluator.force(value))
            .unwrap_or_else(Value::Stopped)
    }
}

impl Uses<'_> {
    /// Those that it is known to have in any use of the folder. `own` are that folder's values.
    pub fn keys_of(&self, id: FolderId, block: Item, map: &AttrPath, own: &OwnValues) -> BTreeSet<String> {
        let found = own.find([block].into_iter(), map);
        if found.is_empty() {
            return BTreeSet::new();
        }
        let ask = |world: &World| InUse(world).keys(&InUse(world).find([block].into_iter(), map));
        let answers = self.explore(id, own.outline(), "", ask).into_iter().flatten();
        answers.filter_map(|answer| answer.value).flatten().chain(own.keys(&found)).collect()
    }
}
