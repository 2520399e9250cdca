//! Which blocks may refer to a resource or to a call, as far as the names in their text tell.
//!
//! A value can only be made from what its text leads to, so this may name too many, but never too few.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::lookup::sets;
use super::outline::{Blocks, Outline, Referring, SymbolKind};
use crate::language::address::ResourceAddress;
use crate::language::eval::{FrameId, Mention};
use crate::language::syntax::{AttrPath, Item, Reference};
use crate::language::wildcard::Wildcard;

/// An index from each resource, call or local to the blocks and locals whose text names it.
pub struct Referrers(BTreeMap<Named, Naming>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Named {
    /// A resource or a call.
    Block(Mention),
    Local(String),
    /// Something that a caller may have passed in.
    Passed,
    Each,
}

struct Naming {
    blocks: Arc<[String]>,
    locals: Vec<String>,
}

impl Referrers {
    /// Whether anything refers to `mention`, which is a resource or a call.
    pub fn has(&self, mention: &Mention) -> bool {
        self.0.contains_key(&Named::Block(mention.clone()))
    }

    /// The blocks that may refer to it, or without one, to something that is passed in. Those that name the same local
    /// are one list, since they may refer to the same things. A block can be in several lists.
    pub fn to(&self, mention: Option<&Mention>) -> Vec<&Arc<[String]>> {
        let mut pending = vec![mention.cloned().map_or(Named::Passed, Named::Block)];
        let (mut lists, mut seen) = (Vec::new(), BTreeSet::new());
        while let Some(named) = pending.pop() {
            let Some(naming) = self.0.get(&named) else { continue };
            lists.extend(Some(&naming.blocks).filter(|blocks| !blocks.is_empty()));
            pending.extend(naming.locals.iter().filter(|local| seen.insert(*local)).cloned().map(Named::Local));
        }
        lists
    }

    pub fn names(&self, mention: Option<&Mention>) -> BTreeSet<&String> {
        self.to(mention).into_iter().flat_map(|blocks| blocks.iter()).collect()
    }
}

impl Outline {
    /// The resources of a type, by what their argument at `path` may refer to.
    pub fn resources_referring(&self, of_type: &Wildcard, path: &AttrPath) -> Arc<Referrers> {
        let is_wanted =
            |address: &str| address.split_once('.').is_some_and(|(resource_type, _)| of_type.matches(resource_type));
        let key = Referring::Resources(of_type.as_str().to_owned(), path.clone());
        self.referrers.get(key, || self.find_referrers(SymbolKind::Resource, is_wanted, |item| sets(item, path.root())))
    }

    /// The module calls, by what their arguments may refer to.
    pub fn calls_referring(&self) -> Arc<Referrers> {
        self.referrers.get(Referring::AllCalls, || self.find_referrers(SymbolKind::Call, |_| true, is_passed))
    }

    /// The module calls that lead to a resource of one of the types, by what their arguments may refer to.
    pub fn calls_leading_to(&self, types: &[Wildcard], leads_to_one: impl Fn(&str) -> bool) -> Arc<Referrers> {
        let key = Referring::CallsLeadingTo(types.iter().map(|each| each.as_str().to_owned()).collect());
        self.referrers.get(key, || self.find_referrers(SymbolKind::Call, leads_to_one, is_passed))
    }

    fn find_referrers(
        &self,
        kind: SymbolKind,
        is_wanted: impl Fn(&str) -> bool,
        is_link: impl Fn(Item) -> bool,
    ) -> Arc<Referrers> {
        let mut naming = BTreeMap::<Named, (Vec<String>, Vec<String>)>::new();
        for name in self.names(kind).filter(|name| is_wanted(name)) {
            let Some(blocks) = self.get(kind, name) else { continue };
            let mut named = self.named_in(blocks.items().flat_map(Item::children).filter(|item| is_link(*item)));
            if named.contains(&Named::Each) {
                named.extend(self.named_in(blocks.argument("for_each").into_iter().map(|(_, argument)| argument)));
            }
            named.into_iter().for_each(|each| naming.entry(each).or_default().0.push(name.clone()));
        }
        let mut pending: Vec<_> = naming.keys().cloned().collect();
        while let Some(next) = pending.pop() {
            let Named::Local(local) = next else { continue };
            for named in self.named_in(self.get(SymbolKind::Local, &local).iter().flat_map(Blocks::items)) {
                if !naming.contains_key(&named) {
                    pending.push(named.clone());
                }
                naming.entry(named).or_default().1.push(local.clone());
            }
        }
        let naming =
            naming.into_iter().map(|(named, (blocks, locals))| (named, Naming { blocks: blocks.into(), locals }));
        Arc::new(Referrers(naming.collect()))
    }

    fn named_in<'a>(&self, items: impl Iterator<Item = Item<'a>>) -> BTreeSet<Named> {
        let mut named = BTreeSet::new();
        for item in items {
            for (first, second) in item.references().iter().filter_map(Reference::start) {
                match first {
                    "var" => named.extend([Named::Passed]),
                    "each" => named.extend([Named::Each]),
                    // A call can hand back what it was passed.
                    "module" => named.extend([Named::Block(Mention::Module(second.to_owned())), Named::Passed]),
                    "local" => named.extend([Named::Local(second.to_owned())]),
                    _ => {
                        let address = ResourceAddress::new(first, second);
                        if self.get(SymbolKind::Resource, address.as_str()).is_some() {
                            named.insert(Named::Block(Mention::Resource {
                                frame: FrameId::FIRST,
                                address,
                                instance: None,
                            }));
                        }
                    }
                }
            }
        }
        named
    }
}

fn is_passed(item: Item) -> bool {
    !item.is_block()
        && !["depends_on", "providers", "for_each", "count", "source"].into_iter().any(|name| item.is_named(name))
}
