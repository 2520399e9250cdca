//! `refers_to`: asks about the resource that an argument names, such as a node pool's cluster.

use std::sync::Arc;

use super::condition::Companion;
use super::query::ResourceInUse;
use crate::config::terraform::{Lookup, SymbolKind, Truth};
use crate::language::address::ResourceAddress;
use crate::language::eval::{FrameId, Mention};
use crate::language::wildcard::any_matches;

impl ResourceInUse<'_, '_, '_> {
    /// False if the argument names no such resource in this module, or in one that it calls.
    pub fn refers_to(&self, other: &Companion, test: &dyn Fn(&ResourceInUse) -> Truth) -> Truth {
        let mut answers = Vec::new();
        for found in self.lookup(&other.link) {
            for mention in self.value(&found).mentions().all() {
                if let Mention::Resource { frame, address, instance } = mention
                    && any_matches(&other.types, address.resource_type())
                {
                    answers.extend(self.ask_instances(*frame, address, instance.as_deref(), test));
                }
            }
        }
        if answers.iter().all(|answer| *answer == answers[0]) {
            answers.first().copied().unwrap_or(Truth::False)
        } else {
            self.trace.undecided(format_args!("it is not known which resource {} refers to", other.link))
        }
    }

    /// Without a `key`, every instance is asked.
    fn ask_instances(
        &self,
        frame: FrameId,
        address: &ResourceAddress,
        key: Option<&str>,
        test: &dyn Fn(&ResourceInUse) -> Truth,
    ) -> Vec<Truth> {
        let outline = self.world.borrow().resolver.outline(frame);
        let Some(blocks) = &outline.get(SymbolKind::Resource, address.as_str()) else { return Vec::new() };
        let instances = self.world.borrow_mut().instances(frame, blocks);
        let mut answers = Vec::new();
        for (position, instance) in instances.list.iter().enumerate() {
            if key.is_none() || instance.key.is_none() || instance.key.as_deref() == key {
                let instances = Arc::clone(&instances).into();
                answers.push(test(&ResourceInUse { frame, address, blocks, position, instances, ..*self }));
            }
        }
        answers
    }
}
