//! Which instances of some resources refer to what. It is worked out once for all the resources that they may refer to.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::frames::ModuleEvaluator;
use super::instances::BlockInstance;
use super::lookup::Lookup;
use super::outline::SymbolKind;
use crate::language::address::ResourceAddress;
use crate::language::eval::{Bindings, FrameId, Mention, Value};
use crate::language::syntax::{AttrPath, Item};
use crate::system::shortcuts;

/// The position of a block in a list, and that of one of its instances.
type InstancePosition = (usize, usize);

#[derive(Default)]
pub(super) struct Links {
    all: Vec<InstancePosition>,
    by_mention: BTreeMap<Mention, Vec<InstancePosition>>,
    /// The instances that may refer to anything.
    unreadable: Vec<InstancePosition>,
}

/// An instance of a resource that others may refer to.
#[derive(Clone)]
pub struct ReferredInstance {
    /// The calls that lead to its module, each with the key of its instance.
    pub calls: Vec<(String, Option<String>)>,
    pub address: ResourceAddress,
    /// The instance's key. `None` stands for all instances.
    pub key: Option<String>,
}

/// The arguments of a block, as one of its instances has them.
pub struct InInstance<'e, 'a> {
    pub evaluator: RefCell<&'e mut ModuleEvaluator<'a>>,
    pub frame: FrameId,
    pub instance: &'e BlockInstance,
}

impl Lookup for InInstance<'_, '_> {
    fn evaluate(&self, argument: Item, bindings: &Bindings) -> Value {
        self.evaluator.borrow_mut().in_bindings(self.frame, argument, &[&self.instance.bindings[..], bindings].concat())
    }
}

impl ModuleEvaluator<'_> {
    /// The value of an argument that sees these bindings.
    pub fn in_bindings(&mut self, frame: FrameId, argument: Item, bindings: &Bindings) -> Value {
        if bindings.is_empty() {
            return self.remembered(frame, argument);
        }
        self.argument(frame, argument, bindings).and_then(|value| self.force(value)).unwrap_or_else(Value::Unresolved)
    }

    /// The instances of `resources` whose argument at `link` may refer to the target, which lies in the frame `home`.
    /// One list of resources is always asked about with the same `link`.
    pub fn linking_to(
        &mut self,
        frame: FrameId,
        resources: &Arc<[String]>,
        link: &AttrPath,
        (home, target): (FrameId, &ReferredInstance),
    ) -> BTreeSet<InstancePosition> {
        let key = Arc::as_ptr(resources).addr();
        let (links, reads) = self.resolver.frames[frame.0].links.get(&key).cloned().unwrap_or_else(|| {
            let (links, mut reads) = self.recorded(|evaluator| evaluator.find_links(frame, resources, link));
            reads.forget_sources_since(0);
            let remembered = (Arc::new(links), Arc::new(reads));
            self.resolver.frames[frame.0].links.insert(key, remembered.clone());
            remembered
        });
        self.resolver.reads.include(&reads);
        if !shortcuts::are_on() {
            return links.all.iter().copied().collect();
        }

        let mention = |instance| Mention::Resource { frame: home, address: target.address.clone(), instance };
        let mut mentions = vec![mention(None), mention(target.key.clone())];
        // A call whose instances are not known stands for all that lies in it.
        mentions.extend(target.calls.iter().map(|(call, _)| Mention::Module(call.clone())));
        if target.key.is_none() {
            let is_instance = |each: &&Mention| matches!(each, Mention::Resource { frame, address, .. } if (*frame, address) == (home, &target.address));
            mentions
                .extend(links.by_mention.range(mention(None)..).map(|(each, _)| each).take_while(is_instance).cloned());
        }
        let referring = mentions.iter().filter_map(|each| links.by_mention.get(each));
        referring.flatten().chain(&links.unreadable).copied().collect()
    }

    fn find_links(&mut self, frame: FrameId, resources: &[String], link: &AttrPath) -> Links {
        let (outline, mut links) = (self.resolver.outline(frame), Links::default());
        for (block, name) in resources.iter().enumerate() {
            let Some(blocks) = outline.get(SymbolKind::Resource, name) else { continue };
            for (number, instance) in self.instances(frame, &blocks).list.iter().enumerate() {
                let inside = InInstance { evaluator: RefCell::new(self), frame, instance };
                let values = inside.find(blocks.items(), link).iter().map(|found| inside.value(found)).collect();
                let mentions = Value::tuple(values).mentions();
                links.all.push((block, number));
                if mentions.is_unreadable {
                    links.unreadable.push((block, number));
                }
                mentions.all().for_each(|each| links.by_mention.entry(each.clone()).or_default().push((block, number)));
            }
        }
        links
    }
}
